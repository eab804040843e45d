#include <gnu/libc-version.h>

#include <iostream>

int main() { std::cout << "Hello from glibc " << gnu_get_libc_version() << "\n"; }
