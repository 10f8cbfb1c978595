#include <iostream>
#include <string>
#include <vector>

int main() {
    int n;
    std::cin >> n;
    std::vector<std::string> mines(n), view(n);
    for (auto &row : mines) std::cin >> row;
    for (auto &row : view) std::cin >> row;

    bool lost = false;
    for (int cell = 0; cell < n * n; cell++) {
        int y = cell / n, x = cell % n;
        if (view[y][x] != 'x') continue;
        lost |= mines[y][x] == '*';
        view[y][x] = '0';
        for (int near = 0; near < 9; near++) {
            int v = y + near / 3 - 1, u = x + near % 3 - 1;
            view[y][x] += v >= 0 && v < n && u >= 0 && u < n && mines[v][u] == '*';
        }
    }
    for (int cell = 0; cell < n * n; cell++)
        if (lost && mines[cell / n][cell % n] == '*') view[cell / n][cell % n] = '*';
    for (auto &row : view) std::cout << row << '\n';
}
