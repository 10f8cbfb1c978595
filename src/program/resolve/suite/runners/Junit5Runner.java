package minejudge;

import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs test classes on the JUnit Platform, and reports each test to minejudge. */
public final class Junit5Runner implements TestExecutionListener {
    private final SuiteReporter reporter;
    private final String owner;
    private final TestPlan plan;

    private Junit5Runner(SuiteReporter reporter, String owner, TestPlan plan) {
        this.reporter = reporter;
        this.owner = owner;
        this.plan = plan;
    }

    public static void main(String[] arguments) throws Exception {
        SuiteReporter reporter = new SuiteReporter(arguments);
        Launcher launcher = LauncherFactory.create();
        List<Junit5Runner> runners = new ArrayList<>();
        for (String owner : reporter.files.keySet()) {
            Class<?> type = reporter.load(owner);
            if (type == null) continue;
            LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request()
                    .configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
            List<String> wanted = reporter.wanted.get(owner);
            if (wanted == null) request.selectors(DiscoverySelectors.selectClass(type));
            else for (String id : wanted) request.selectors(DiscoverySelectors.selectUniqueId(id));
            try {
                Junit5Runner runner = new Junit5Runner(reporter, owner, launcher.discover(request.build()));
                if (wanted == null) for (TestIdentifier root : runner.plan.getRoots()) runner.listAll(root);
                runners.add(runner);
            } catch (RuntimeException | LinkageError error) {
                reporter.end(error);
            }
        }
        for (Junit5Runner runner : runners) {
            if (runner.plan.containsTests()) launcher.execute(runner.plan, runner);
        }
        reporter.send("done");
        System.exit(0);
    }

    private String idOf(TestIdentifier node) {
        return SuiteReporter.id(owner, node.getUniqueId());
    }

    private static MethodSource methodOf(TestIdentifier node) {
        TestSource source = node.getSource().orElse(null);
        return source instanceof MethodSource ? (MethodSource) source : null;
    }

    private void listAll(TestIdentifier node) {
        if (node.isTest()) list(node);
        else if (methodOf(node) != null && plan.getChildren(node).isEmpty()) reporter.send("generates", idOf(node));
        for (TestIdentifier child : plan.getChildren(node)) listAll(child);
    }

    /** Lists a test as CLASS.METHOD, followed by its number if the method makes several tests. */
    private void list(TestIdentifier test) {
        TestIdentifier node = test;
        while (methodOf(node) == null && plan.getParent(node).isPresent()) node = plan.getParent(node).get();
        MethodSource source = methodOf(node);
        StringBuilder name = new StringBuilder(source == null ? owner : source.getClassName()).append('.');
        name.append(source == null ? test.getDisplayName() : source.getMethodName());
        String[] numbered = test.getUniqueId().split(":#");
        for (int at = 1; at < numbered.length; at++) name.append('[').append(numbered[at], 0, numbered[at].indexOf(']') + 1);
        List<Annotation> annotations = new ArrayList<>();
        try {
            if (source != null) annotations.addAll(Arrays.asList(source.getJavaMethod().getAnnotations()));
        } catch (RuntimeException | LinkageError notAMethod) {
            // Such a test has no annotations to read.
        }
        reporter.list(owner, test.getUniqueId(), name.toString(), annotations);
    }

    @Override
    public void dynamicTestRegistered(TestIdentifier node) {
        if (node.isTest()) list(node);
    }

    @Override
    public void executionStarted(TestIdentifier node) {
        reporter.sendAndWait(node.isTest() ? "start" : "enter", idOf(node));
    }

    @Override
    public void executionSkipped(TestIdentifier node, String reason) {
        executionStarted(node);
        reporter.endWithoutRunning("disabled", reason);
    }

    @Override
    public void executionFinished(TestIdentifier node, TestExecutionResult result) {
        Throwable error = result.getThrowable().orElse(null);
        if (!node.isTest()) {
            if (error == null) return;
            executionStarted(node);
        }
        if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
            reporter.endWithoutRunning("skipped", error == null ? "" : error.getMessage());
        } else {
            reporter.end(error);
        }
    }
}
