#include <gtest/gtest.h>

#include "brackets.h"

TEST(Brackets, Nested) { EXPECT_TRUE(is_balanced("f(a[1], (b))")); }

TEST(Brackets, Unclosed) { EXPECT_FALSE(is_balanced("(()")); }

TEST(Brackets, Crossed) { EXPECT_FALSE(is_balanced("([)]")); }
