// Right: finds out whether any mine was opened before it draws a cell.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

public class Solution {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        int n = Integer.parseInt(in.readLine().trim());
        char[][] board = new char[n][], moves = new char[n][];
        for (int r = 0; r < n; r++) board[r] = in.readLine().toCharArray();
        for (int r = 0; r < n; r++) moves[r] = in.readLine().toCharArray();

        boolean exploded = false;
        for (int r = 0; r < n; r++)
            for (int c = 0; c < n; c++)
                exploded |= board[r][c] == '*' && moves[r][c] == 'x';

        StringBuilder picture = new StringBuilder();
        for (int r = 0; r < n; r++) {
            for (int c = 0; c < n; c++) {
                if (exploded && board[r][c] == '*') picture.append('*');
                else if (moves[r][c] == 'x') picture.append(minesAround(board, r, c));
                else picture.append('.');
            }
            picture.append('\n');
        }
        System.out.print(picture);
    }

    static int minesAround(char[][] board, int row, int col) {
        int mines = 0, last = board.length - 1;
        for (int r = Math.max(row - 1, 0); r <= Math.min(row + 1, last); r++)
            for (int c = Math.max(col - 1, 0); c <= Math.min(col + 1, last); c++)
                if (board[r][c] == '*') mines++;
        return mines;
    }
}
