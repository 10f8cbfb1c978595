#include "brackets.h"

bool is_balanced(const std::string &text) {
    int depth = 0;
    for (char next : text) depth += (next == '(' || next == '[') - (next == ')' || next == ']');
    return depth == 0;
}
