#include "imaging.h"

int main() { imaging::Show(); }
