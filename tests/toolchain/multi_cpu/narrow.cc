#include <string>

std::string Selected() { return "narrow"; }
