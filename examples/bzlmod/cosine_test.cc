#include "cosine.h"

int main() {
  const float a[] = {3, 4};
  const float b[] = {4, 3};
  return cosine::Similarity(a, b, 2) == 24.0 / 25 ? 0 : 1;
}
