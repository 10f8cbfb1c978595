package minejudge;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.lang.annotation.Annotation;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reports JUnit's events to minejudge. src/judge/suite/events.rs describes the messages. */
public final class SuiteReporter {
    private static final int MAX_TEXT = 8000;
    private static final int MAX_FRAMES = 10;
    private static final int MAX_CAUSES = 4;
    private static final String[] FRAMEWORK_PACKAGES = {
        "org.junit.", "junit.", "org.assertj.", "org.hamcrest.", "minejudge.", "jdk.internal.", "java.lang.reflect."
    };

    /** Set when the running test reaches a method that did not compile, even if it catches the error. */
    private static volatile String notCompiled;

    /** Standard input is a socket, which carries the messages in both directions. */
    private final BufferedReader in =
            new BufferedReader(new InputStreamReader(new FileInputStream(FileDescriptor.in), StandardCharsets.UTF_8));
    private final FileOutputStream out = new FileOutputStream(FileDescriptor.in);
    private final PrintStream stdout = System.out;
    private final String secret = in.readLine();
    private final boolean wantsAll;

    /** Maps each test class that is to be loaded to its source file. */
    final Map<String, String> files = new LinkedHashMap<>();
    /** Maps each test class to its wanted tests. It is empty if every test is wanted. */
    final Map<String, List<String>> wanted = new LinkedHashMap<>();

    /** Each argument has the form CLASS=FILE. A test's id has the form CLASS#TEST. */
    SuiteReporter(String[] arguments) throws IOException {
        for (String line; !(line = in.readLine()).isEmpty(); ) {
            String[] id = unescaped(line).split("#", 2);
            wanted.putIfAbsent(id[0], new ArrayList<>());
            wanted.get(id[0]).add(id[1]);
        }
        wantsAll = wanted.isEmpty();
        for (String argument : arguments) {
            String[] pair = argument.split("=", 2);
            if (wantsAll || wanted.containsKey(pair[0])) files.put(pair[0], pair[1]);
        }
        System.setIn(new ByteArrayInputStream(new byte[0]));
    }

    /** The body of a test method that did not compile is replaced with a call of this method. */
    public static Error notCompiled(String marker) {
        notCompiled = marker;
        return new Error(marker);
    }

    private static String unescaped(String line) {
        StringBuilder text = new StringBuilder();
        for (int at = 0; at < line.length(); at++) {
            char next = line.charAt(at);
            text.append(next != '\\' ? next : "\n\t\\".charAt("nt\\".indexOf(line.charAt(++at))));
        }
        return text.toString();
    }

    synchronized void send(String... fields) {
        StringBuilder line = new StringBuilder("\n").append(secret);
        for (String field : fields) {
            String text = field.substring(0, Math.min(field.length(), MAX_TEXT));
            line.append('\t').append(text.replace("\\", "\\\\").replace("\n", "\\n").replace("\t", "\\t"));
        }
        try {
            out.write(line.append('\n').toString().getBytes(StandardCharsets.UTF_8));
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    synchronized void sendAndWait(String... fields) {
        stdout.flush();
        send(fields);
        try {
            in.read();
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    /** Lists a test, with the points and visibility of its GradedTest annotation if it has one. */
    void list(String owner, String test, String name, Iterable<Annotation> annotations) {
        String weight = "", visibility = "";
        for (Annotation annotation : annotations) {
            if (annotation.annotationType().getSimpleName().equals("GradedTest")) {
                weight = attribute(annotation, "max_score").concat(attribute(annotation, "points"));
                visibility = attribute(annotation, "visibility").toLowerCase();
            }
        }
        if (wantsAll) send("test", id(owner, test), name, files.get(owner), weight, visibility);
    }

    private static String attribute(Annotation annotation, String name) {
        try {
            java.lang.reflect.Method method = annotation.annotationType().getMethod(name);
            method.setAccessible(true);
            return String.valueOf(method.invoke(annotation));
        } catch (ReflectiveOperationException absent) {
            return "";
        }
    }

    static String id(String owner, String test) {
        return owner.concat("#").concat(test);
    }

    /** Returns the class without initialising it, or null after reporting why it cannot be loaded. */
    Class<?> load(String owner) {
        sendAndWait("enter", id(owner, ""));
        try {
            return Class.forName(owner, false, SuiteReporter.class.getClassLoader());
        } catch (ClassNotFoundException | LinkageError error) {
            end(error);
            return null;
        }
    }

    void endWithoutRunning(String outcome, String reason) {
        sendAndWait("end", outcome, reason == null ? "" : reason, "", "");
    }

    /** Reports the end of a test or of a class. The error is null if it passed. */
    void end(Throwable error) {
        String marker = notCompiled;
        notCompiled = null;
        if (marker != null || error == null) {
            endWithoutRunning(marker == null ? "passed" : "error", marker);
            return;
        }
        String type = error.getClass().getName(), message = String.valueOf(error.getMessage());
        boolean isAssertion = error instanceof AssertionError;
        boolean isTimeout = type.endsWith(".TestTimedOutException")
                || (isAssertion || type.endsWith(".TimeoutException")) && message.contains("timed out after");
        String outcome = isTimeout ? "timeout" : isAssertion ? "failed" : "error";
        boolean hasMessage = isAssertion && error.getMessage() != null;
        sendAndWait("end", outcome, hasMessage ? message : error.toString(), trace(error), "");
    }

    /** Returns the stack trace as the JVM prints it, without the frameworks' own frames. */
    private static String trace(Throwable error) {
        StringBuilder trace = new StringBuilder(error instanceof AssertionError ? "" : "Exception in thread \"main\" ");
        for (int depth = 0; error != null && depth < MAX_CAUSES; depth++, error = error.getCause()) {
            String title = error.toString();
            trace.append(depth == 0 ? "" : "Caused by: ").append(title, 0, Math.min(title.length(), MAX_TEXT / 4));
            int shown = 0, kept = trace.length();
            for (StackTraceElement frame : error.getStackTrace()) {
                boolean isFramework = false;
                for (String prefix : FRAMEWORK_PACKAGES) isFramework |= frame.getClassName().startsWith(prefix);
                if (isFramework || shown++ >= MAX_FRAMES) continue;
                trace.append("\n    at ").append(frame.toString().replace("app//", ""));
                // The library frames below the last frame of the program belong to the framework.
                if (!frame.getClassName().startsWith("java.")) kept = trace.length();
            }
            trace.setLength(kept);
            trace.append('\n');
        }
        return trace.toString();
    }
}
