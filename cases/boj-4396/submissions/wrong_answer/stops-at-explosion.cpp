// Mistake: ignores the moves after the first opened mine, so later cells lose their numbers.
#include <cstdio>

int n;
char board[10][11], moves[10][11];

int minesAround(int row, int col) {
    int mines = 0;
    for (int r = row - 1; r <= row + 1; r++)
        for (int c = col - 1; c <= col + 1; c++)
            if (r >= 0 && r < n && c >= 0 && c < n && board[r][c] == '*') mines++;
    return mines;
}

int main() {
    scanf("%d", &n);
    for (int r = 0; r < n; r++) scanf("%10s", board[r]);
    for (int r = 0; r < n; r++) scanf("%10s", moves[r]);

    bool exploded = false;
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++)
            if (exploded) moves[r][c] = '.';
            else if (board[r][c] == '*' && moves[r][c] == 'x') exploded = true;

    for (int r = 0; r < n; r++) {
        for (int c = 0; c < n; c++) {
            bool mine = board[r][c] == '*', opened = moves[r][c] == 'x';
            if (mine && exploded) putchar('*');
            else if (opened) putchar('0' + minesAround(r, c));
            else putchar('.');
        }
        putchar('\n');
    }
}
