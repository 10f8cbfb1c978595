// Mistake: a zero cell opens four neighbours, not eight.
#include <cstdio>
#include <cstring>

struct Cell {
    int row, col;
};

int n;
char board[300][301];
bool opened[300][300];
Cell queue[300 * 300];

bool inside(int r, int c) { return r >= 0 && r < n && c >= 0 && c < n; }

bool isZero(int row, int col) {
    for (int r = row - 1; r <= row + 1; r++)
        for (int c = col - 1; c <= col + 1; c++)
            if (inside(r, c) && board[r][c] == '*') return false;
    return true;
}

void cascade(int startRow, int startCol) {
    int head = 0, tail = 0;
    opened[startRow][startCol] = true;
    queue[tail++] = {startRow, startCol};
    while (head < tail) {
        Cell from = queue[head++];
        for (int r = from.row - 1; r <= from.row + 1; r++)
            for (int c = from.col - 1; c <= from.col + 1; c++) {
                if (!inside(r, c) || opened[r][c]) continue;
                if (r != from.row && c != from.col) continue;
                opened[r][c] = true;
                if (isZero(r, c)) queue[tail++] = {r, c};
            }
    }
}

int fewestClicks() {
    memset(opened, 0, sizeof opened);
    int clicks = 0;
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++)
            if (!opened[r][c] && isZero(r, c)) {
                cascade(r, c);
                clicks++;
            }
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++)
            if (!opened[r][c] && board[r][c] == '.') clicks++;
    return clicks;
}

int main() {
    int boards;
    scanf("%d", &boards);
    for (int k = 1; k <= boards; k++) {
        scanf("%d", &n);
        for (int r = 0; r < n; r++) scanf("%300s", board[r]);
        printf("#%d %d\n", k, fewestClicks());
    }
}
