// Needs libpthread although it starts no thread and calls nothing else in it.

#include <mutex>

int main() {
  std::once_flag flag;
  int status = 1;
  std::call_once(flag, [&] { status = 0; });
  return status;
}
