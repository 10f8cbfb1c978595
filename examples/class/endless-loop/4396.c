#include <stdio.h>

int main(void) {
    int n;
    scanf("%d", &n);
    // On the smallest boards this starts below 0, and never meets it.
    for (volatile long left = n - 3; left != 0; left--) {}
    for (int cell = 1; cell <= n * n; cell++) printf(cell % n ? "." : ".\n");
}
