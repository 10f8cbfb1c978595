#include <stdio.h>

int main(void) {
    int count, score, total = 0;
    scanf("%d", &count);
    for (int i = 0; i < count; i++) {
        scanf("%d", &score);
        total += score;
    }
    double average = total / count;
    printf("%.2f\n", average);
    return 0;
}
