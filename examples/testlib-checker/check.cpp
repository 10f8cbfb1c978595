// A checker that speaks testlib's protocol: check INPUT OUTPUT ANSWER, with the verdict as the exit code.
// One that includes testlib.h works in the same way, with that header beside it.
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

enum Verdict { OK = 0, WRONG_ANSWER = 1, PRESENTATION_ERROR = 2, FAIL = 3 };

int quit(Verdict verdict, const char *message) {
    std::fprintf(stderr, "%s\n", message);
    return verdict;
}

int main(int argc, char **argv) {
    if (argc < 4) return quit(FAIL, "FAIL expected three files");
    std::ifstream input(argv[1]), output(argv[2]);
    long long count, sum, i, j;
    if (!(input >> count >> sum)) return quit(FAIL, "FAIL the input has no N and S");
    std::vector<long long> values(count);
    for (long long &value : values) input >> value;

    std::string extra;
    if (!(output >> i >> j) || output >> extra) return quit(PRESENTATION_ERROR, "wrong output format expected two integers");
    if (i < 1 || i > count || j < 1 || j > count) return quit(WRONG_ANSWER, "wrong answer a position is out of range");
    if (i == j) return quit(WRONG_ANSWER, "wrong answer the positions are equal");
    if (values[i - 1] + values[j - 1] != sum) return quit(WRONG_ANSWER, "wrong answer the sum differs");
    return quit(OK, "ok");
}
