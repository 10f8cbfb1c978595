// Reports GoogleTest's or Catch2's events to minejudge. It is included at the end of the teacher's
// sources. src/judge/suite/events.rs describes the messages.
#pragma once
#pragma GCC system_header

#if defined(CATCH_IMPL) || defined(CATCH_CONFIG_EXTERNAL_INTERFACES)
#define MINEJUDGE_CATCH 2
#elif defined(CATCH_AMALGAMATED_HPP_INCLUDED)
#define MINEJUDGE_CATCH 3
#elif defined(CATCH_TEST_MACROS_HPP_INCLUDED)
#define MINEJUDGE_CATCH 3
#include <catch2/catch_test_case_info.hpp>
#include <catch2/interfaces/catch_interfaces_registry_hub.hpp>
#include <catch2/interfaces/catch_interfaces_testcase.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
#endif

#if defined(MINEJUDGE_CATCH) || defined(GTEST_TEST)
#include <cstdio>
#include <fcntl.h>
#include <initializer_list>
#include <string>
#include <unistd.h>

namespace minejudge {

// The socket to minejudge. It has no constructor, because it is opened before any constructor runs.
struct Channel {
    int socket;
    pid_t process;
    char secret[80];
    bool wants_all;
};

inline Channel &channel() {
    static Channel the_channel;
    return the_channel;
}

// Takes the socket away from standard input before the student's global variables are initialised.
__attribute__((constructor(101))) static void open_channel() {
    Channel &own = channel();
    if (own.process != 0) return;
    own.process = ::getpid();
    own.socket = ::fcntl(0, F_DUPFD_CLOEXEC, 3);
    ::dup2(::open("/dev/null", O_RDONLY), 0);
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    // The wanted tests are only counted here, because the framework gets them as its own filter.
    std::size_t lines = 0, length = 0;
    for (char last = 0, next; ::read(own.socket, &next, 1) == 1 && !(next == '\n' && last == '\n'); last = next) {
        if (next == '\n') lines++;
        else if (lines == 0 && length + 1 < sizeof own.secret) own.secret[length++] = next;
    }
    own.wants_all = lines == 1;
}

inline void send(std::initializer_list<std::string> fields, bool waits = true) {
    const std::size_t max_text = 8000;
    Channel &own = channel();
    // A death test runs in another process, which must report nothing.
    if (own.secret[0] == 0 || ::getpid() != own.process) return;
    std::string line = std::string("\n") + own.secret;
    for (const std::string &field : fields) {
        line += '\t';
        for (char next : field.substr(0, max_text)) {
            line += next == '\n' ? "\\n" : next == '\t' ? "\\t" : next == '\\' ? "\\\\" : std::string(1, next);
        }
    }
    line += '\n';
    std::fflush(stdout);
    for (ssize_t count; !line.empty() && (count = ::write(own.socket, line.data(), line.size())) > 0;) {
        line.erase(0, static_cast<std::size_t>(count));
    }
    char reply;
    if (waits && ::read(own.socket, &reply, 1) != 1) ::_exit(1);
}

inline void list(const std::string &name, const char *file) {
    if (channel().wants_all) send({"test", name, name, file ? file : "", "", ""}, false);
}

// What the running test has reported so far. Its first failure decides the outcome.
struct Outcome {
    std::string kind = "passed", message, report;

    void add(const char *new_kind, const std::string &text, const char *file, std::size_t line) {
        if (kind == "passed" || kind == "skipped") kind = new_kind, message = text;
        if (report.size() > 8000) return;
        if (file) report += std::string(file) + ":" + std::to_string(line) + ": ";
        report += text + "\n";
    }

    void send_end() const { send({"end", kind, message, report, ""}); }
};

#ifdef GTEST_TEST

class Listener : public ::testing::EmptyTestEventListener {
    static std::string name_of(const ::testing::TestInfo &test) {
        return std::string(test.test_suite_name()) + "." + test.name();
    }

    static Outcome outcome_of(const ::testing::TestResult &result) {
        Outcome outcome;
        for (int at = 0; at < result.total_part_count(); at++) {
            const ::testing::TestPartResult &part = result.GetTestPartResult(at);
            // GoogleTest reports an uncaught exception as a failure that has no file.
            const char *kind = part.skipped() ? "skipped" : part.file_name() ? "failed" : "error";
            bool is_mock = std::string(part.summary()).find("ock function") != std::string::npos;
            if (!part.passed()) outcome.add(is_mock ? "failed" : kind, part.summary(), part.file_name(), part.line_number());
        }
        return outcome;
    }

    void OnTestProgramStart(const ::testing::UnitTest &all) override {
        for (int group = 0; group < all.total_test_suite_count(); group++) {
            const ::testing::TestSuite &suite = *all.GetTestSuite(group);
            for (int at = 0; at < suite.total_test_count(); at++) {
                const ::testing::TestInfo &test = *suite.GetTestInfo(at);
                list(name_of(test), test.file());
                if (channel().wants_all && !test.should_run()) {
                    send({"start", name_of(test)});
                    send({"end", "disabled", "", "", ""});
                }
            }
        }
    }

    void OnTestSuiteStart(const ::testing::TestSuite &suite) override {
        send({"enter", std::string(suite.name()) + "."});
    }

    void OnTestStart(const ::testing::TestInfo &test) override { send({"start", name_of(test)}); }

    void OnTestEnd(const ::testing::TestInfo &test) override { outcome_of(*test.result()).send_end(); }

    void OnTestProgramEnd(const ::testing::UnitTest &) override { send({"done"}, false); }
};

inline bool add_listener() {
    ::testing::TestEventListeners &listeners = ::testing::UnitTest::GetInstance()->listeners();
    delete listeners.Release(listeners.default_result_printer());
    listeners.Append(new Listener);
    return true;
}

#else

#if MINEJUDGE_CATCH == 2
using ListenerBase = ::Catch::TestEventListenerBase;
#else
using ListenerBase = ::Catch::EventListenerBase;
#endif

class Listener : public ListenerBase {
    Outcome outcome;
    bool has_crashed = false;

    void add(const ::Catch::AssertionStats &stats) {
        const ::Catch::AssertionResult &result = stats.assertionResult;
        const char *kind = result.getResultType() == ::Catch::ResultWas::ThrewException ? "error" : "failed";
        has_crashed |= result.getResultType() == ::Catch::ResultWas::FatalErrorCondition;
        if (result.isOk()) return;
        std::string text = result.hasExpression() ? result.getExpressionInMacro() : "";
        if (*kind == 'e') text += " throws an exception:";
        else if (result.hasExpandedExpression()) text += "\nwith expansion: " + result.getExpandedExpression();
        for (const auto &info : stats.infoMessages) text += "\n" + info.message;
        if (stats.infoMessages.empty() && result.hasMessage()) text += "\n" + std::string(result.getMessage());
        outcome.add(kind, text, result.getSourceInfo().file, result.getSourceInfo().line);
    }

public:
    using ListenerBase::ListenerBase;

    void testRunStarting(const ::Catch::TestRunInfo &info) override {
        ListenerBase::testRunStarting(info);
        const auto &registry = ::Catch::getRegistryHub().getTestCaseRegistry();
#if MINEJUDGE_CATCH == 2
        for (const auto &test : registry.getAllTests()) {
            if (!test.isHidden()) list(test.name, test.lineInfo.file);
        }
#else
        for (const auto &handle : registry.getAllTests()) {
            const auto &test = handle.getTestCaseInfo();
            if (!test.isHidden()) list(test.name, test.lineInfo.file);
        }
#endif
    }

    void testCaseStarting(const ::Catch::TestCaseInfo &test) override {
        ListenerBase::testCaseStarting(test);
        outcome = Outcome();
        send({"start", test.name});
    }

#if MINEJUDGE_CATCH == 2
    bool assertionEnded(const ::Catch::AssertionStats &stats) override { return add(stats), true; }
#else
    void assertionEnded(const ::Catch::AssertionStats &stats) override { add(stats); }
#endif

    void testCaseEnded(const ::Catch::TestCaseStats &stats) override {
        // After a crash, Catch2 ends the test from its signal handler and then lets the process die.
        if (has_crashed) return;
        if (stats.totals.testCases.failed == 0) outcome = Outcome();
        else if (outcome.kind == "passed") outcome.add("failed", "Catch2 counts the test as failed", nullptr, 0);
#if MINEJUDGE_CATCH == 3
        const auto &count = stats.totals.testCases;
        if (count.total() > count.passed + count.failed + count.failedButOk) outcome.kind = "skipped";
#endif
        outcome.send_end();
        ListenerBase::testCaseEnded(stats);
    }

    void testRunEnded(const ::Catch::TestRunStats &) override {
        if (!has_crashed) send({"done"}, false);
    }
};

inline bool add_listener() {
#if MINEJUDGE_CATCH == 2
    ::Catch::ListenerRegistrar<Listener>();
#else
    ::Catch::ListenerRegistrar<Listener>("minejudge");
#endif
    return true;
}

#endif

// Every source that includes this header calls this function, and only the first call counts.
inline bool add_listener_once() {
    static const bool is_added = add_listener();
    return is_added;
}

static const bool is_listening = add_listener_once();

}  // namespace minejudge
#endif
