"""Calls the student's function. `mod.rs` describes the input and the result file."""

import builtins
import json
import os
import re
import sys

NAME = "@NAME@"
RECURSION_LIMIT = 300_000
SHOWN_CALLS = 100
# LeetCode imports these modules and all their names. Of two equal names, the later one is used.
SUPPLIED_MODULES = """typing string re datetime collections heapq bisect copy math random
    statistics itertools functools operator io sys json""".split()


class Unsupported(Exception):
    """The returned value has no form in JSON."""


def supply_names(source):
    """Makes the names built-in, so that the student's own definitions and imports outrank them."""
    modules = {name: __import__(name) for name in SUPPLIED_MODULES}
    if b"Sorted" in source:
        try:
            modules["sortedcontainers"] = __import__("sortedcontainers")
        except ImportError:
            pass
    supplied = {}
    for module in modules.values():
        names = getattr(module, "__all__", None) or dir(module)
        supplied.update((name, getattr(module, name)) for name in names if name[0] != "_")
    supplied.update(modules)
    for name, value in supplied.items():
        vars(builtins).setdefault(name, value)


def load(path):
    with open(path, "rb") as file:
        source = file.read()
    supply_names(source)
    folder, file_name = os.path.split(path)
    sys.path[0], sys.argv = folder, [path] + sys.argv[2:]
    # A student's file may have the name of a standard module that this driver has imported.
    for name in os.listdir(folder):
        if name.endswith(".py") and name != "__main__.py":
            sys.modules.pop(name[:-3], None)
    name = os.path.splitext(file_name)[0].strip("_")
    module = type(sys)(name)
    module.__file__ = path
    sys.modules.setdefault(name, module)
    exec(compile(source, path, "exec"), vars(module))
    return module


def find_function(module):
    owner = getattr(module, "Solution", None)
    if isinstance(owner, type) and hasattr(owner, NAME):
        return getattr(owner(), NAME)
    return getattr(module, NAME, None)


def is_declared_to_return_nothing(function):
    annotation = getattr(function, "__annotations__", {}).get("return", "")
    in_docstring = re.search(r":rtype:\s*(None|void)\b(?!\s*(or\b|\|))", function.__doc__ or "")
    return annotation in (None, "None") or bool(in_docstring)


def parameter_counts(function):
    """Returns the numbers of arguments that the function accepts, as far as they are known."""
    import inspect

    def accepts(count):
        try:
            inspect.signature(function).bind(*range(count))
        except (TypeError, ValueError):
            return False
        return True

    return [count for count in range(64) if accepts(count)]


def as_plain_value(value):
    """Converts a value that the `json` module does not know, such as a deque or NumPy's array."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "__float__") and not isinstance(value, complex):
        return int(value) if value % 1 == 0 else float(value)
    if hasattr(value, "items"):
        return dict(value.items())
    if hasattr(value, "__iter__") and not isinstance(value, (set, frozenset, bytes, bytearray)):
        return list(value)
    raise Unsupported("a value of the type `%s`" % type(value).__name__)


def result_line(kind, value, encoder):
    try:
        return kind + " " + encoder.encode(value)
    except Unsupported as error:
        return "unsupported %s" % error
    except (TypeError, ValueError) as error:
        # An exception of the student's generator has a frame in the student's file.
        if any(call.tb_frame.f_code.co_filename == sys.argv[0] for call in calls_of(error)):
            raise
        if "Out of range float" in str(error):
            return "unsupported `inf` or `nan`"
        return "unsupported a value that JSON cannot hold (%s)" % error


def call(function, arguments, encoder):
    try:
        value = function(*arguments)
    except TypeError:
        counts = parameter_counts(function)
        if not counts or len(arguments) in counts:
            raise
        return "takes " + " ".join(map(str, counts))
    if arguments and is_declared_to_return_nothing(function):
        return result_line("argument", arguments[0], encoder)
    if value is not None:
        return result_line("returned", value, encoder)
    line = result_line("nothing", arguments[0] if arguments else None, encoder)
    return line if line.startswith("nothing") else "nothing null"


def calls_of(error):
    calls, call = [], error.__traceback__
    while call:
        calls.append(call)
        call = call.tb_next
    return calls


def show_exception(kind, error, _):
    """Prints the traceback without this driver's calls, and with only the end of a recursion."""
    first = None
    for call in reversed(calls_of(error)[-SHOWN_CALLS:]):
        if call.tb_frame.f_code.co_filename == __file__:
            break
        first = call
    sys.__excepthook__(kind, error.with_traceback(first), first)


def main():
    result_path = os.path.abspath("@RESULT@")
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    arguments = [json.loads(line) for line in sys.stdin.buffer]
    encoder = json.JSONEncoder(separators=(",", ":"), allow_nan=False, default=as_plain_value)
    sys.setrecursionlimit(RECURSION_LIMIT)
    sys.excepthook = show_exception
    function = find_function(load(os.path.abspath(sys.argv[1])))
    line = call(function, arguments, encoder) if callable(function) else "missing"
    with open(result_path, "w", encoding="utf-8") as result:
        result.write(line + "\n")


main()
