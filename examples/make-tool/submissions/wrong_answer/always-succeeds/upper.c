#include <ctype.h>
#include <stdio.h>

int main(int count, char **arguments) {
    if (count > 1 && !freopen(arguments[1], "r", stdin)) return 0;
    if (count > 2 && !freopen(arguments[2], "w", stdout)) return 0;
    for (int c; (c = getchar()) != EOF;) putchar(toupper(c));
}
