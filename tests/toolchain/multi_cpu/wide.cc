#include <string>

std::string Selected() { return "wide"; }
