export module answer;

export int Answer() { return 42; }
