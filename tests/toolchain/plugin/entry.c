int host_number(void);

int entry_two(void) { return 2; }
int unexported(void) { return host_number(); }
int run(void) { return unexported() + entry_two(); }
