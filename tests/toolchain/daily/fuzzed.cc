#include <fuzzer/FuzzedDataProvider.h>

extern "C" int Commit(const char* text, int one);

// Only a fuzzer that sees the comparisons finds this word.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (FuzzedDataProvider(data, size).ConsumeIntegral<uint64_t>() == 0x6d617263686b6974) {
    Commit("overflow", 1);
  }
  return 0;
}
