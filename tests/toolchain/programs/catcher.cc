// Unwinds through frames whose modules have never unwound anything themselves.

#include <pthread.h>
#include <unistd.h>

#include <cstdio>
#include <exception>
#include <memory>

void Throw();

namespace {

void* WaitForCancellation(void* /*unused*/) {
  const std::shared_ptr<void> cleanup(nullptr, [](void*) { std::puts("thread cleaned up"); });
  for (;;) pause();
}

}  // namespace

int main(int argc, char** /*argv*/) {
  if (argc > 1) {
    pthread_t thread;
    pthread_create(&thread, nullptr, WaitForCancellation, nullptr);
    pthread_cancel(thread);
    return pthread_join(thread, nullptr);
  }
  try {
    Throw();
  } catch (const std::exception& error) {
    std::printf("caught %s\n", error.what());
  }
}
