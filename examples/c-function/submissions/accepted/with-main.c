#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "reverse.h"

char *reversed(const char *text) {
    size_t length = strlen(text);
    char *result = calloc(length + 1, 1);
    for (size_t i = 0; i < length; i++) result[i] = text[length - 1 - i];
    return result;
}

int main(void) {
    puts(reversed("my own test"));
}
