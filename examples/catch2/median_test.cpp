#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include "median.h"

TEST_CASE("an odd number of values") { REQUIRE(median<int>({1, 2, 9}) == 2.0); }

TEST_CASE("an even number of values") { REQUIRE(median<double>({1, 2, 3, 4}) == 2.5); }

TEST_CASE("values out of order") { REQUIRE(median<int>({9, 1, 2}) == 2.0); }
