#include <stdio.h>

int main(void) {
    int a, b, c;
    printf("Please type 3 numbers > ");
    scanf("%d %d %d", &a, &b, &c);
    int low = a < b ? a : b, high = a < b ? b : a;
    printf("\n%d is the Median. Bye!\n", c < low ? low : c > high ? high : c);
}
