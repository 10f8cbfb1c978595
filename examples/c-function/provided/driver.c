#include <stdio.h>
#include <stdlib.h>
#include "reverse.h"

int main(int count, char **arguments) {
    for (int i = 1; i < count; i++) {
        char *result = reversed(arguments[i]);
        printf("[%s]\n", result);
        free(result);
    }
    return 0;
}
