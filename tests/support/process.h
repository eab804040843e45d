// Files and processes for tests.

#ifndef MARCHKIT_TESTS_SUPPORT_PROCESS_H_
#define MARCHKIT_TESTS_SUPPORT_PROCESS_H_

#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "gmock/gmock.h"

namespace marchkit::test {

struct Result {
  int status = 0;  // 128 + N after signal N.
  std::string out;
  std::string err;
};

std::ostream& operator<<(std::ostream& stream, const Result& result);

// Matches a Result with this status whose standard output or error holds `text`.
MATCHER_P2(Exits, status, text, "") {
  return arg.status == status && (arg.out + arg.err).find(text) != std::string::npos;
}

Result Execute(const std::vector<std::string>& command);

// Runs a Bash script in `folder`, with `set -e`.
Result Shell(const std::string& folder, const std::string& script);

// Returns the standard output of a command, and fails the test if the command fails.
std::string Output(const std::vector<std::string>& command);

// Returns the absolute path of one of the `files` of the test's BUILD rule.
std::string Path(const std::string& name);

std::string Variable(const std::string& name);

// Returns a new, empty folder.
std::string ScratchFolder();

std::string ReadFile(const std::string& path);
void WriteFile(const std::string& path, std::string_view content);

// Splits at any of `separators`, and drops empty pieces.
std::vector<std::string> Split(std::string_view text, std::string_view separators = " \t\n");

}  // namespace marchkit::test

#endif  // MARCHKIT_TESTS_SUPPORT_PROCESS_H_
