int triple_elsewhere(int x);
int Commit(const char* text, int one);

int main(int argc, char** argv) { return triple_elsewhere(argc) + Commit(argv[0], 1); }
