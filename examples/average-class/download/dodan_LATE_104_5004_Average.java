import java.util.Locale;
import java.util.Scanner;

public class Average {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int count = in.nextInt();
        double total = 0;
        for (int i = 0; i < count; i++) {
            total += in.nextInt();
        }
        System.out.printf(Locale.ROOT, "%.2f%n", total / count);
    }
}
