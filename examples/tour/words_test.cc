#include "words.h"

int main() { return count_words("one two  three", 14) == 3 ? 0 : 1; }
