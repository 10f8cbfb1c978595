"""Runs a teacher's pytest or unittest suite, and reports each test to minejudge.

Arguments: the framework, the suite's file or folder, and the packages that must be installed.
src/judge/suite/events.rs describes the messages.
"""

import builtins
import contextlib
import dis
import gc
import importlib
import importlib.util
import inspect
import os
import re
import sys
import traceback
import types

WORK = os.getcwd()
MAX_TEXT = 8000
MAX_FRAMES = 12


class Channel:
    """The socket to minejudge. It arrives as standard input, which then becomes empty."""

    def __init__(self):
        self.socket = os.dup(0)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        self.write, self.read, self.getpid = os.write, os.read, os.getpid
        self.process = os.getpid()
        request = b""
        while not request.endswith(b"\n\n"):
            request += os.read(self.socket, 65536) or sys.exit("minejudge sent no request")
        self.secret, *ids = request.decode().split("\n")[:-2]
        unescaped = {"n": "\n", "t": "\t", "\\": "\\"}
        # An empty list means that every test is wanted.
        self.wanted = [re.sub(r"\\(.)", lambda match: unescaped[match[1]], id) for id in ids]

    def send(self, *fields):
        if self.getpid() != self.process:
            # The student's code has forked, and the copy has returned into the framework.
            os._exit(0)
        texts = (str(field)[:MAX_TEXT] for field in fields)
        texts = (t.replace("\\", "\\\\").replace("\n", "\\n").replace("\t", "\\t") for t in texts)
        line = "\t".join(["\n" + self.secret, *texts]).encode(errors="replace") + b"\n"
        while line:
            line = line[self.write(self.socket, line):]

    def send_and_wait(self, *fields):
        for stream in (sys.__stdout__, sys.__stderr__):
            with contextlib.suppress(Exception):
                stream.flush()
        self.send(*fields)
        self.read(self.socket, 1)


class MissingName:
    """Stands for a name that a test file imports and the student's module does not define."""

    # The ImportError of the last such name that the running test has used.
    used = None

    def __init__(self, error):
        self.__dict__["error"] = error

    def fail(self, *args, **kwargs):
        MissingName.used = self.error
        raise self.error

    __call__ = __bool__ = __eq__ = __ne__ = __iter__ = __getitem__ = __instancecheck__ = fail
    __hash__ = object.__hash__

    def __getattr__(self, name):
        # The frameworks look for attributes such as __test__ on everything in a test file.
        if name.startswith("_") or name == "pytestmark":
            raise AttributeError(name)
        self.fail()


def is_in_work_folder(path):
    return os.path.abspath(path or "/").startswith(WORK + os.sep)


@contextlib.contextmanager
def allowing_missing_names(test_file):
    """Makes `from module import name` succeed in `test_file`, even if the name is missing."""
    original = builtins.__import__

    def lenient(name, globals=None, locals=None, fromlist=(), level=0):
        module = original(name, globals, locals, fromlist, level)
        importer = os.path.abspath((globals or {}).get("__file__") or "/")
        if importer != os.path.abspath(test_file):
            return module
        absent = [each for each in fromlist or () if each != "*" and not hasattr(module, each)]
        if not absent or not is_in_work_folder(getattr(module, "__file__", None)):
            return module
        copy = types.ModuleType(name)
        vars(copy).update(vars(module))
        for each in absent:
            error = ImportError("cannot import name %r from %r" % (each, name))
            setattr(copy, each, MissingName(error))
        return copy

    builtins.__import__ = lenient
    try:
        yield
    finally:
        builtins.__import__ = original


def missing_name_in(function):
    """Returns the ImportError of a missing name that the code of `function` mentions, or None."""
    function = inspect.unwrap(getattr(function, "__func__", function))
    names = getattr(function, "__globals__", {})
    missing = {name: value.error for name, value in names.items() if type(value) is MissingName}
    codes = [function.__code__] if missing else []
    for code in codes:
        codes.extend(each for each in code.co_consts if inspect.iscode(each))
        for step in dis.get_instructions(code):
            if step.opname == "LOAD_GLOBAL" and step.argval in missing:
                return missing[step.argval]
    return None


def describe(error):
    """Returns an exception's message, and its traceback without the frameworks' own frames."""
    frames = traceback.extract_tb(error.__traceback__)
    frames = [frame for frame in frames if frame.filename[:1] != "<" and is_in_work_folder(frame.filename)]
    lines = traceback.format_list(frames[-MAX_FRAMES:]) or ["  (no line of the program)\n"]
    *place, last = traceback.format_exception_only(type(error), error)
    if not isinstance(error, SyntaxError):
        place, last = [], "".join(place) + last
    trace = "".join(["Traceback (most recent call last):\n", *lines, *place, last])
    return last.replace(WORK + os.sep, ""), trace.replace(WORK + os.sep, "")


class Reporter:
    """Sends the events that both frameworks have, and reads gradescope-utils' decorators."""

    def __init__(self, channel, suite):
        self.channel, self.suite = channel, suite
        self.wanted = set(channel.wanted)
        self.files = list(dict.fromkeys(id.split("::")[0] for id in channel.wanted))
        self.outcome = self.function = None

    def selects(self, id, function):
        """Returns whether this test is to run. Lists it if minejudge asked for every test."""
        if self.wanted:
            return id in self.wanted
        if hasattr(function, "__leaderboard_column__"):
            return False
        folder = self.suite if os.path.isdir(self.suite) else os.path.dirname(self.suite)
        name = id[len(folder):].lstrip("/")
        weight, visibility = (getattr(function, key, "") for key in ("__weight__", "__visibility__"))
        self.channel.send("test", id, name, id.split("::")[0], weight, visibility)
        return True

    def enter(self, prefix):
        self.outcome = self.function = MissingName.used = None
        self.channel.send_and_wait("enter", prefix)

    def start(self, id, function):
        self.outcome, self.function, MissingName.used = None, function, None
        getattr(function, "__dict__", {}).pop("__score__", None)
        self.channel.send_and_wait("start", id)

    def record(self, outcome, message="", trace=""):
        """Keeps the first outcome of the running test, unless a failure follows a skip."""
        if self.outcome is None or self.outcome[0] in ("skipped", "disabled") and trace:
            self.outcome = (outcome, message, trace)

    def record_error(self, error, is_assertion):
        message, trace = describe(error)
        if is_assertion:
            message = str(error) or message
        self.record("failed" if is_assertion else "error", message, trace)

    def end(self):
        missing = MissingName.used or self.function and missing_name_in(self.function)
        score = getattr(self.function, "__score__", "")
        if missing:
            self.outcome, score = ("error", *describe(missing)), ""
        outcome, message, trace = self.outcome or ("passed", "", "")
        if trace and hasattr(self.function, "__hide_errors__"):
            message, trace = self.function.__hide_errors__, ""
        self.channel.send_and_wait("end", outcome, message, trace, score)
        self.outcome = self.function = None


def use_students_modules():
    """Lets the tests import from the work folder. The framework must be imported before this."""
    sys.path[0] = WORK
    for entry in os.listdir(WORK):
        if entry.endswith(".py"):
            sys.modules.pop(entry[:-3], None)


def run_pytest(reporter):
    # pytest's own objects are never garbage, so searching them only takes time. PyPy has no freeze.
    gc.disable()
    import pytest

    getattr(gc, "freeze", lambda: None)()
    gc.enable()
    stdout = sys.stdout

    def function_of(item):
        return getattr(item, "function", None)

    def record(report, error):
        if report.skipped:
            reason = report.longrepr[2] if isinstance(report.longrepr, tuple) else "expected to fail"
            reporter.record("disabled" if report.when == "setup" else "skipped", reason)
        elif report.failed and error:
            reporter.record_error(error, isinstance(error, (AssertionError, pytest.fail.Exception)))
        elif report.failed:
            reporter.record("failed", report.longreprtext, report.longreprtext)

    class Plugin:
        functions, is_retrying, has_run = {}, False, False

        def pytest_sessionstart(self):
            sys.stdout = stdout

        @pytest.hookimpl(hookwrapper=True)
        def pytest_make_collect_report(self, collector):
            is_file = isinstance(collector, pytest.File) and not self.is_retrying
            if is_file:
                reporter.enter(collector.nodeid + "::")
            result = yield
            report = result.get_result()
            if is_file and report.failed and "cannot import name" in report.longreprtext:
                self.is_retrying = True
                with allowing_missing_names(collector.nodeid):
                    report = collector.ihook.pytest_make_collect_report(collector=collector)
                self.is_retrying = False
                result.force_result(report)
            if not report.passed and not self.is_retrying:
                if not is_file:
                    reporter.enter(collector.nodeid)
                info = getattr(getattr(report, "call", None), "excinfo", None)
                error = info and info.value
                if isinstance(error, pytest.Collector.CollectError):
                    error = error.__cause__ or error
                record(report, error)
                reporter.end()

        @pytest.hookimpl(trylast=True)
        def pytest_collection_modifyitems(self, items):
            items[:] = [item for item in items if reporter.selects(item.nodeid, function_of(item))]
            self.functions = {item.nodeid: function_of(item) for item in items}
            self.has_run = True

        def pytest_runtest_logstart(self, nodeid):
            reporter.start(nodeid, self.functions.get(nodeid))

        @pytest.hookimpl(hookwrapper=True, tryfirst=True)
        def pytest_runtest_makereport(self, call):
            report = (yield).get_result()
            record(report, call.excinfo and call.excinfo.value)

        def pytest_runtest_logfinish(self):
            reporter.end()

    # Any settings file in the work folder is the teacher's, because the student's were left out.
    names = ["pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"]
    settings = [os.path.join(folder, name) for folder in (reporter.suite, "") for name in names]
    settings = next(filter(os.path.isfile, settings), os.devnull)
    arguments = ["-c", settings, "--rootdir=.", "--confcutdir=.", "-p", "no:cacheprovider", "-q"]
    arguments += ["--capture=no", "--tb=native", "--continue-on-collection-errors"]
    plugin = Plugin()
    use_students_modules()
    # pytest's own progress report goes to the stream that is standard output when it starts.
    sys.stdout = open(os.devnull, "w")
    code = pytest.main(arguments + (reporter.files or [reporter.suite]), [plugin])
    if not plugin.has_run or code == pytest.ExitCode.INTERRUPTED:
        sys.exit(int(code))


def import_test_file(path):
    """Imports a test file, as a member of its package if its folder is one."""
    folder, name = os.path.split(os.path.abspath(path)[:-len(".py")])
    folders = [folder]
    while os.path.isfile(os.path.join(folder, "__init__.py")) and folder != WORK:
        folder, package = os.path.split(folder)
        name = package + "." + name
    sys.path[:0] = [each for each in folders + [folder] if each not in sys.path]
    if getattr(sys.modules.get(name), "__file__", None) not in (None, os.path.abspath(path)):
        # Another folder has a test file of the same name.
        del sys.modules[name]
    try:
        return importlib.import_module(name)
    except ImportError:
        with allowing_missing_names(path):
            return importlib.import_module(name)


def run_unittest(reporter):
    import unittest

    ids = {}

    def function_of(test):
        return getattr(test, test._testMethodName, None)

    def tests_in(suite):
        for each in suite:
            yield from tests_in(each) if isinstance(each, unittest.TestSuite) else [each]

    def load(path):
        reporter.enter(path + "::")
        try:
            suite = unittest.defaultTestLoader.loadTestsFromModule(import_test_file(path))
        except unittest.SkipTest as skip:
            reporter.record("skipped", skip)
            return reporter.end()
        except BaseException as error:
            reporter.record_error(error, False)
            return reporter.end()
        counts = {}
        for test in tests_in(suite):
            name = "::".join([path, type(test).__name__, test.id().rsplit(".", 1)[-1]])
            counts[name] = counts.get(name, 0) + 1
            name += "[%d]" % counts[name] if counts[name] > 1 else ""
            if reporter.selects(name, function_of(test)):
                ids[id(test)] = (name, test)

    class Suite(unittest.TestSuite):
        def __iter__(self):
            """Announces each class just before the framework calls its setUpClass."""
            entered = None
            for name, test in ids.values():
                prefix = name.rsplit("::", 1)[0] + "::"
                if prefix != entered:
                    reporter.enter(prefix)
                    entered = prefix
                yield test

    class Result(unittest.TestResult):
        def startTest(self, test):
            reporter.start(ids[id(test)][0], function_of(test))

        def stopTest(self, test):
            reporter.end()

        def end_if_set_up_failed(self, test):
            if not isinstance(test, unittest.TestCase) and str(test).startswith("setUp"):
                reporter.end()

        def addError(self, test, error):
            reporter.record_error(error[1], isinstance(error[1], AssertionError))
            self.end_if_set_up_failed(test)

        def addFailure(self, test, error):
            reporter.record_error(error[1], True)

        def addSubTest(self, test, subtest, error):
            if error:
                self.addError(test, error)

        def addSkip(self, test, reason):
            owners = (type(test), reporter.function)
            is_disabled = any(getattr(each, "__unittest_skip__", False) for each in owners)
            if id(test) in ids and reporter.function is None:
                # Some versions of Python 3.12 do not start a test that a decorator skips.
                self.startTest(test)
            reporter.record("disabled" if is_disabled else "skipped", reason)
            self.end_if_set_up_failed(test)

        def addUnexpectedSuccess(self, test):
            reporter.record("failed", "the test is expected to fail, but it passes")

    found = [os.path.join(folder, name) for folder, _, names in os.walk(reporter.suite) for name in names]
    found = [path for path in found if re.fullmatch(r"(test.*|.*_test)\.py", os.path.basename(path))]
    use_students_modules()
    for path in reporter.files or (sorted(found) if os.path.isdir(reporter.suite) else [reporter.suite]):
        load(path)
    Suite(test for _, test in ids.values()).run(Result())


def main():
    channel = Channel()
    framework, suite, *packages = sys.argv[1:]
    del sys.argv[1:]
    for package in packages:
        if importlib.util.find_spec(package) is None:
            return channel.send("missing", package)
    sys.stdout.reconfigure(line_buffering=True)
    {"pytest": run_pytest, "unittest": run_unittest}[framework](Reporter(channel, suite))
    channel.send("done")
    # Every test has been reported, so nothing needs Python's slow clean-up at exit.
    os._exit(0)


main()
