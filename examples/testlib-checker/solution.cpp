#include <cstdio>
#include <map>

int main() {
    int count, sum;
    if (std::scanf("%d %d", &count, &sum) != 2) return 1;
    std::map<int, int> position;
    for (int j = 1, value; j <= count && std::scanf("%d", &value) == 1; j++) {
        auto other = position.find(sum - value);
        if (other != position.end()) {
            std::printf("%d %d\n", other->second, j);
            return 0;
        }
        position[value] = j;
    }
}
