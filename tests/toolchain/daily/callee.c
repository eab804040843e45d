int triple_elsewhere(int x) { return 3 * x; }
