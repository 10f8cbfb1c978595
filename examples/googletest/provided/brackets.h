#pragma once
#include <string>

// Returns whether every ( and [ in the text is closed by its partner, in the right order.
bool is_balanced(const std::string &text);
