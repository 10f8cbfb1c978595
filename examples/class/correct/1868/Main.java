package homework;

import java.util.ArrayDeque;
import java.util.Scanner;

public class Main {
    static int clicks(Scanner in) {
        int n = in.nextInt(), width = n + 2, clicks = 0;
        int[] around = {-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1};
        boolean[] closed = new boolean[width * width], numbered = new boolean[width * width];
        for (int y = 1; y <= n; y++) {
            String row = in.next();
            for (int x = 1; x <= n; x++) {
                closed[y * width + x] = row.charAt(x - 1) == '.';
                if (!closed[y * width + x]) for (int step : around) numbered[y * width + x + step] = true;
            }
        }
        ArrayDeque<Integer> zeros = new ArrayDeque<>();
        for (int start = 0; start < closed.length; start++) {
            if (!closed[start] || numbered[start]) continue;
            clicks++;
            closed[start] = false;
            for (zeros.add(start); !zeros.isEmpty(); zeros.remove())
                for (int step : around) {
                    int next = zeros.peek() + step;
                    if (closed[next] && !numbered[next]) zeros.add(next);
                    closed[next] = false;
                }
        }
        for (boolean left : closed) if (left) clicks++;
        return clicks;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        for (int board = 1, boards = in.nextInt(); board <= boards; board++)
            System.out.println("#" + board + " " + clicks(in));
    }
}
