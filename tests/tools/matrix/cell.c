// Checks that a cell gets what its test asks for, its own CPU and the oldest glibc.

#include <gnu/libc-version.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int failures;

static void expect(const char* actual, const char* expected) {
  if (actual && strcmp(actual, expected) == 0) return;
  printf("Expected '%s', got '%s'\n", expected, actual ? actual : "nothing");
  ++failures;
}

#define QUOTE(word) #word
#define TEXT(macro) QUOTE(macro)

int main(int argc, char** argv) {
  const char* data = "tests/tools/matrix/defs.bzl";
  const char* arguments[] = {"two", "words", "one $word", data, "last"};
  for (int i = 0; i < 5; ++i) expect(i + 1 < argc ? argv[i + 1] : NULL, arguments[i]);
  expect(getenv("DATA"), data);
  expect(access(data, R_OK) == 0 ? "readable" : NULL, "readable");
  expect(getenv("TEST_SIZE"), "small");
  expect(getenv("TEST_TOTAL_SHARDS"), "2");
  expect(gnu_get_libc_version(), "2." TEXT(__GLIBC_MINOR__));

  const char* cell = getenv("TEST_TARGET");
#if defined(__AVX2__)
  expect(strstr(cell, "core2") || strstr(cell, "sandybridge") ? cell : "wide", "wide");
#elif defined(__AVX__)
  expect(strchr(cell, ':'), ":matrix_sandybridge_cell");
  expect(__builtin_cpu_supports("avx2") ? "a newer CPU" : "its own", "its own");
#else
  expect(strstr(cell, "core2") || strstr(cell, "barcelona") ? "narrow" : cell, "narrow");
#endif

  // Tells Bazel that this test knows of shards.
  const char* status = getenv("TEST_SHARD_STATUS_FILE");
  if (status) fclose(fopen(status, "w"));
  return failures;
}
