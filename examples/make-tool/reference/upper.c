#include <ctype.h>
#include <stdio.h>

int main(int count, char **arguments) {
    if (count < 2 || count > 3) {
        fputs("usage: upper FROM [TO]\n", stderr);
        return 2;
    }
    FILE *from = fopen(arguments[1], "r");
    FILE *to = from && count == 3 ? fopen(arguments[2], "w") : stdout;
    if (!from || !to) {
        perror("upper");
        return 1;
    }
    for (int c; (c = getc(from)) != EOF;) putc(toupper(c), to);
    return 0;
}
