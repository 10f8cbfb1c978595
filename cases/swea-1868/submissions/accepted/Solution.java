// Right: clicks each region of zero cells first, then every safe cell that is still closed.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

public class Solution {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        int boards = Integer.parseInt(in.readLine().trim());
        StringBuilder answer = new StringBuilder();
        for (int k = 1; k <= boards; k++) {
            String[] rows = new String[Integer.parseInt(in.readLine().trim())];
            for (int r = 0; r < rows.length; r++) rows[r] = in.readLine();
            answer.append('#').append(k).append(' ').append(fewestClicks(rows)).append('\n');
        }
        System.out.print(answer);
    }

    static int fewestClicks(String[] rows) {
        // Cells are numbered with a frame around the board, so that no neighbour is out of range.
        int n = rows.length, width = n + 2, cells = width * width;
        int[] steps = {-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1};
        boolean[] closed = new boolean[cells], nearMine = new boolean[cells];
        for (int r = 0; r < n; r++)
            for (int c = 0; c < n; c++) {
                int cell = (r + 1) * width + c + 1;
                if (rows[r].charAt(c) == '.') closed[cell] = true;
                else for (int step : steps) nearMine[cell + step] = true;
            }

        int clicks = 0;
        int[] pending = new int[cells];
        for (int start = 0; start < cells; start++) {
            if (!closed[start] || nearMine[start]) continue;
            clicks++;
            closed[start] = false;
            pending[0] = start;
            for (int size = 1; size > 0; ) {
                int from = pending[--size];
                for (int step : steps) {
                    int to = from + step;
                    if (closed[to] && !nearMine[to]) pending[size++] = to;
                    closed[to] = false;
                }
            }
        }
        for (boolean left : closed) if (left) clicks++;
        return clicks;
    }
}
