// Stands for a library that the host has loaded.

int host_number(void) { return 7; }
