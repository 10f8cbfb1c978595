#include <stdio.h>

int main(void) {
    int n;
    scanf("%d", &n);
    // For a 1x1 board, n goes past 0 without meeting it.
    for (volatile long left = n - 2; left != 0; left--) {}
    for (int cell = 1; cell <= n * n; cell++) printf(cell % n ? "." : ".\n");
}
