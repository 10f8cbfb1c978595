#pragma once
#include <algorithm>
#include <vector>

template <class T> double median(std::vector<T> values) {
    std::sort(values.begin(), values.end());
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2.0;
}
