package minejudge;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;

/** Runs JUnit 4 test classes, and reports each test to minejudge. */
public final class Junit4Runner extends RunListener {
    private final SuiteReporter reporter;
    private final String owner;
    private boolean isRunning;
    private Throwable failure;
    private String skipReason;

    private Junit4Runner(SuiteReporter reporter, String owner) {
        this.reporter = reporter;
        this.owner = owner;
    }

    public static void main(String[] arguments) throws Exception {
        SuiteReporter reporter = new SuiteReporter(arguments);
        Map<Junit4Runner, Runner> runners = new LinkedHashMap<>();
        for (String owner : reporter.files.keySet()) {
            Class<?> type = reporter.load(owner);
            if (type == null || !hasTests(type)) continue;
            Junit4Runner listener = new Junit4Runner(reporter, owner);
            Request request = Request.aClass(type);
            Runner runner = request.getRunner();
            if (runner instanceof org.junit.internal.runners.ErrorReportingRunner) {
                listener.run(runner);
                continue;
            }
            List<String> wanted = reporter.wanted.get(owner);
            Set<String> found = new HashSet<>();
            listener.list(runner.getDescription(), found);
            if (wanted != null) found.retainAll(new HashSet<>(wanted));
            if (!found.isEmpty()) runners.put(listener, Request.runner(runner).filterWith(only(found)).getRunner());
        }
        for (Map.Entry<Junit4Runner, Runner> entry : runners.entrySet()) entry.getKey().run(entry.getValue());
        reporter.send("done");
        System.exit(0);
    }

    private static boolean hasTests(Class<?> type) {
        if (Modifier.isAbstract(type.getModifiers())) return false;
        for (Class<?> each = type; each != null; each = each.getSuperclass()) {
            for (Method method : each.getDeclaredMethods()) {
                if (method.isAnnotationPresent(org.junit.Test.class)) return true;
            }
        }
        return type.isAnnotationPresent(RunWith.class) || junit.framework.TestCase.class.isAssignableFrom(type);
    }

    private static String nameOf(Description test) {
        return test.getClassName().concat(".").concat(String.valueOf(test.getMethodName()));
    }

    /** Lists the tests, except those that a suite takes from a class that is run by itself. */
    private void list(Description node, Set<String> found) {
        for (Description child : node.getChildren()) list(child, found);
        if (!node.isTest() || node.getMethodName() == null) return;
        boolean isOwn = node.getClassName().equals(owner) || !reporter.files.containsKey(node.getClassName());
        if (isOwn && found.add(nameOf(node))) reporter.list(owner, nameOf(node), nameOf(node), node.getAnnotations());
    }

    private static Filter only(Set<String> names) {
        return new Filter() {
            @Override
            public boolean shouldRun(Description node) {
                for (Description child : node.getChildren()) {
                    if (shouldRun(child)) return true;
                }
                return node.isTest() && names.contains(nameOf(node));
            }

            @Override
            public String describe() {
                return "the tests that minejudge asked for";
            }
        };
    }

    private void run(Runner runner) {
        reporter.sendAndWait("enter", SuiteReporter.id(owner, ""));
        RunNotifier notifier = new RunNotifier();
        notifier.addListener(this);
        runner.run(notifier);
    }

    @Override
    public void testStarted(Description test) {
        failure = null;
        skipReason = null;
        // JUnit reports a class that it cannot set up as a test of this name.
        isRunning = !"initializationError".equals(test.getMethodName());
        if (isRunning) reporter.sendAndWait("start", SuiteReporter.id(owner, nameOf(test)));
    }

    @Override
    public void testFailure(Failure reported) {
        if (!isRunning) reporter.end(reported.getException());
        else if (failure == null) failure = reported.getException();
    }

    @Override
    public void testAssumptionFailure(Failure reported) {
        skipReason = String.valueOf(reported.getMessage());
        if (!isRunning) reporter.endWithoutRunning("skipped", skipReason);
    }

    @Override
    public void testIgnored(Description test) {
        testStarted(test);
        isRunning = false;
        reporter.endWithoutRunning("disabled", "");
    }

    @Override
    public void testFinished(Description test) {
        if (!isRunning) return;
        isRunning = false;
        if (failure == null && skipReason != null) reporter.endWithoutRunning("skipped", skipReason);
        else reporter.end(failure);
    }
}
