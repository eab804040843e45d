#include "core/marchkit.h"

#define MARCHKIT_QUOTE(text) #text
#define MARCHKIT_QUOTE_VALUE(macro) MARCHKIT_QUOTE(macro)

const char* marchkit_kernel_cpu() { return MARCHKIT_QUOTE_VALUE(MARCHKIT_VARIANT); }
