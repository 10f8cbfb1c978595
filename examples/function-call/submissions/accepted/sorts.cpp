vector<int> largest(vector<int> values, int count) {
    sort(values.rbegin(), values.rend());
    values.resize(min<size_t>(count, values.size()));
    return values;
}
