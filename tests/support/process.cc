#include "tests/support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "gtest/gtest.h"

namespace marchkit::test {

std::ostream& operator<<(std::ostream& stream, const Result& result) {
  return stream << "status " << result.status << "\n--- stdout\n"
                << result.out << "--- stderr\n"
                << result.err;
}

Result Execute(const std::vector<std::string>& command) {
  const std::string folder = ScratchFolder();
  const std::string out = folder + "/out";
  const std::string err = folder + "/err";
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, 1, out.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, 2, err.c_str(), O_WRONLY | O_CREAT, 0600);
  std::vector<char*> argv(command.size() + 1);
  std::ranges::transform(command, argv.begin(),
                         [](const std::string& word) { return const_cast<char*>(word.c_str()); });
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return {127, "", "cannot run " + command[0]};
  int status = 0;
  waitpid(child, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), ReadFile(out),
          ReadFile(err)};
}

Result Shell(const std::string& folder, const std::string& script) {
  return Execute({"bash", "-ec", "cd \"$0\"\n" + script, folder});
}

std::string Output(const std::vector<std::string>& command) {
  const Result result = Execute(command);
  EXPECT_EQ(result.status, 0) << testing::PrintToString(command) << ": " << result;
  return result.out;
}

std::string Path(const std::string& name) {
  return std::filesystem::absolute(Variable("PATH_OF_" + name));
}

std::string Variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  EXPECT_NE(value, nullptr) << name << " is not set";
  return value != nullptr ? value : "";
}

std::string ScratchFolder() {
  std::string path = testing::TempDir() + "XXXXXX";
  EXPECT_NE(mkdtemp(path.data()), nullptr);
  return path;
}

std::string ReadFile(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  EXPECT_TRUE(file.is_open()) << path;
  return (std::ostringstream() << file.rdbuf()).str();
}

void WriteFile(const std::string& path, std::string_view content) {
  std::filesystem::create_directories(std::filesystem::path(path).parent_path());
  std::ofstream file(path, std::ios::binary);
  EXPECT_TRUE((file << content).flush().good()) << path;
}

std::vector<std::string> Split(std::string_view text, std::string_view separators) {
  std::vector<std::string> pieces;
  while (!text.empty()) {
    const size_t end = std::min(text.find_first_of(separators), text.size());
    if (end > 0) pieces.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

}  // namespace marchkit::test
