#include "brackets.h"

bool is_balanced(const std::string &text) {
    std::string expected;
    for (char next : text) {
        if (next == '(') expected += ')';
        else if (next == '[') expected += ']';
        else if (next == ')' || next == ']') {
            if (expected.empty() || expected.back() != next) return false;
            expected.pop_back();
        }
    }
    return expected.empty();
}
