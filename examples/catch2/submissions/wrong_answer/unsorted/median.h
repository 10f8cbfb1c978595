#pragma once
#include <vector>

template <class T> double median(std::vector<T> values) {
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2.0;
}
