// Mistake: recurses once for each cell of a region, which overflows the 1 MiB stack on a large one.
#include <cstdio>
#include <cstring>

int n;
char board[300][301];
bool opened[300][300];

bool inside(int r, int c) { return r >= 0 && r < n && c >= 0 && c < n; }

bool isZero(int row, int col) {
    for (int r = row - 1; r <= row + 1; r++)
        for (int c = col - 1; c <= col + 1; c++)
            if (inside(r, c) && board[r][c] == '*') return false;
    return true;
}

void cascade(int row, int col) {
    opened[row][col] = true;
    if (!isZero(row, col)) return;
    for (int r = row - 1; r <= row + 1; r++)
        for (int c = col - 1; c <= col + 1; c++)
            if (inside(r, c) && !opened[r][c]) cascade(r, c);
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
