#include <climits>
#include <thread>
#include <vector>

int main(int argc, char**) {
  std::vector<int> one(1);
  volatile int shared = INT_MAX;
  shared = shared + argc;
  shared = one.data()[argc];
  std::thread other([&] { shared = 1; });
  shared = 2;
  other.join();
}
