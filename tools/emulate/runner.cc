// Runs a program on an emulated CPU, with the baseline's loader and libraries.
//
// emulate.tpl.sh puts four arguments before the user's: QEMU, the folder with
// the libraries, and the name and features of the configuration's CPU.
// For an Arm CPU, QEMU's model stands in place of the features.

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "toolchain/runtime/cpu_detect.h"
#include "toolchain/runtime/cpu_models.h"
#include "toolchain/support/feature_names.h"
#include "tools/emulate/qemu_cpu.h"

namespace {

// As `env` and `timeout` do, so that it is not taken for the program's status.
constexpr int kCannotRun = 125;
constexpr char kUsage[] = "usage: emulate [--cpu=NAME | --qemu-cpu=MODEL] PROGRAM [ARGUMENT]...";

[[noreturn]] void Fail(const std::string& message) {
  std::fprintf(stderr, "marchkit emulate: %s\n", message.c_str());
  std::exit(kCannotRun);
}

[[noreturn]] void Execute(std::vector<std::string> command, char** rest) {
  for (; *rest != nullptr; ++rest) command.emplace_back(*rest);
  std::vector<char*> argv;
  argv.reserve(command.size() + 1);
  for (std::string& word : command) argv.push_back(word.data());
  argv.push_back(nullptr);
  execv(argv[0], argv.data());
  Fail("cannot run " + command[0] + ": " + std::strerror(errno));
}

bool IsElf(const char* path) {
  std::FILE* file = std::fopen(path, "rb");
  if (file == nullptr) Fail(std::string("cannot open ") + path + ": " + std::strerror(errno));
  char magic[4] = {};
  const size_t size = std::fread(magic, 1, sizeof magic, file);
  std::fclose(file);
  return std::string_view(magic, size) == "\177ELF";
}

const marchkit_cpu_model& FindCpu(const char* text) {
  if (const marchkit_cpu_model* model = marchkit_cpu_find(text)) return *model;
  std::string message = "--cpu names no CPU of x86-64. Use an Arm CPU's --config, or one of:";
  for (const marchkit_cpu_model& model : marchkit_cpu_models) (message += ' ') += model.name;
  Fail(message);
}

// Returns the list in an environment variable with `first` ahead of it.
std::string Before(const char* variable, const std::string& first) {
  const char* const callers = std::getenv(variable);
  return callers != nullptr && *callers != '\0' ? first + ":" + callers : first;
}

[[noreturn]] void RunOnHostCpu(const std::string& root, marchkit_features features,
                               char** program) {
  const std::string cause =
      "QEMU cannot emulate " + marchkit::FeatureWords(marchkit::NotEmulated(features));
  const marchkit_features usable = marchkit_cpu_detect(marchkit_this_cpu(), features).usable;
  if (usable != features) {
    Fail(cause + ", and this machine lacks " + marchkit::FeatureWords(features & ~usable) +
         ". Run this on a machine that has them, or choose an older CPU.");
  }
  std::fprintf(stderr, "marchkit emulate: %s; using this machine's CPU.\n", cause.c_str());
  const std::string libraries = root + "/lib64";
  // Only a glibc that needs this has it.
  const std::string init_once = "libmarchkit_init_once.so";
  if (access((libraries + "/" + init_once).c_str(), R_OK) == 0) {
    setenv("LD_PRELOAD", Before("LD_PRELOAD", init_once).c_str(), 1);
  }
  Execute(
      {libraries + "/ld-linux-x86-64.so.2", "--library-path", Before("LD_LIBRARY_PATH", libraries)},
      program);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 6) Fail(kUsage);
  const std::string qemu = argv[1];
  const std::string root = argv[2];
  std::string name = argv[3];
  marchkit_features features = std::strtoull(argv[4], nullptr, 16);
  const bool is_arm = !std::string_view(argv[4]).starts_with("0x");
  std::optional<std::string> qemu_cpu;
  if (is_arm) qemu_cpu = argv[4];

  char** program = argv + 5;
  for (; *program != nullptr && **program == '-'; ++program) {
    const std::string_view option = *program;
    if (option.starts_with("--cpu=")) {
      if (is_arm) Fail("--cpu chooses among x86-64 CPUs. For Arm, use the CPU's --config.");
      const marchkit_cpu_model& model = FindCpu(std::strchr(*program, '=') + 1);
      name = model.name;
      features = model.features;
    } else if (option.starts_with("--qemu-cpu=")) {
      qemu_cpu = std::string(std::strchr(*program, '=') + 1) + (is_arm ? "" : ",check=off");
    } else if (option == "--help") {
      return std::puts(kUsage) < 0 ? kCannotRun : 0;
    } else {
      Fail(kUsage);
    }
  }
  if (*program == nullptr) Fail(kUsage);

  // A script's interpreter belongs to the host.
  if (!IsElf(*program)) Execute({}, program);

  if (!qemu_cpu) {
    if (marchkit::NotEmulated(features) != 0) RunOnHostCpu(root, features, program);
    qemu_cpu = marchkit::QemuCpu(name, features);
  }
  if (access(qemu.c_str(), X_OK) != 0) {
    Fail("QEMU could not be fetched from Debian. Install qemu-user, then run `bazel shutdown`.");
  }
  if (std::getenv("LD_LIBRARY_PATH") != nullptr) {
    setenv("LD_LIBRARY_PATH", Before("LD_LIBRARY_PATH", "/lib64").c_str(), 1);
  }
  Execute({qemu, "-cpu", *qemu_cpu, "-L", root, "--"}, program);
}
