#include <cstdio>

import answer;

int main() { std::printf("The answer is %d\n", Answer()); }
