import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import javax.tools.ToolProvider;

/** Runs javac on each line's arguments, which tabs separate, and answers with its exit code. */
public class WarmJavac {
    /** This is a quarter of the default, so a source too deep for plain javac never passes here. */
    static final long STACK_BYTES = 256 << 10;

    public static void main(String[] none) throws Exception {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line; (line = requests.readLine()) != null; ) {
            String[] arguments = line.split("\t");
            int[] code = {-1};
            OutputStream nowhere = OutputStream.nullOutputStream();
            Runnable compile = () -> code[0] = ToolProvider.getSystemJavaCompiler().run(null, nowhere, nowhere, arguments);
            Thread thread = new Thread(null, compile, "javac", STACK_BYTES);
            thread.start();
            thread.join();
            System.out.println(code[0]);
        }
    }
}
