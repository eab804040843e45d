#include <stdio.h>

// Nothing refers to this file, as with the registration of an operator.
__attribute__((constructor)) static void register_self(void) { puts("registered"); }
