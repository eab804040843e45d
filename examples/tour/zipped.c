#include <stdio.h>
#include <zlib.h>

int main(void) { printf("zlib %s\n", zlibVersion()); }
