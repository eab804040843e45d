#include "imaging.h"

#include <iostream>
#include <numeric>
#include <vector>

#include "blur.h"

void imaging::Show() {
  std::vector<float> in(101), out(100);
  std::iota(in.begin(), in.end(), 0);
  Blur(in.data(), out.data(), out.size());
  std::cout << out.back() << " with " << BlurVariant() << '\n';
}
