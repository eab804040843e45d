// Usage: runner FOLDER PLAN [OPTION]... PROGRAM [ARGUMENT]...
//
// Runs a program on an emulated CPU, with an old system's loader and libraries. emulate.tpl.sh
// supplies the first two arguments. The plan has these keys:
//
//   qemu, root               QEMU, if there is one, and what make_root filled; both below FOLDER
//   qemu_lacks               what qemu_probe.sh printed for that QEMU, below FOLDER
//   loader, library_folder   their paths in that root
//   architecture             that of the root
//   cpu                      the name of the CPU to emulate unless an option names another
//   feature                  one that it has; this repeats
//   qemu_options             what follows a model in QEMU's -cpu, if anything does
//   sanitizers               whether QEMU can run those for the architecture
//
// Two options are private. --qemu=FOLDER is where `qemu` and `qemu_lacks` are instead.
// --host-libraries emulates only the CPU, for a program that was built for this system.

#include <elf.h>
#include <sys/personality.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "toolchain/runtime/cpu_detect.h"
#include "toolchain/runtime/cpu_models.h"
#include "toolchain/support/elf/file.h"
#include "toolchain/support/feature_names.h"
#include "toolchain/support/files.h"
#include "toolchain/support/plan.h"
#include "toolchain/support/process.h"
#include "toolchain/support/text.h"
#include "tools/emulate/qemu_cpu.h"

namespace {

using marchkit::EmulatedCpu;
using marchkit::support::Plan;

// As `env` and `timeout` do, so that it is not taken for the program's status.
constexpr int kCannotRun = 125;
constexpr char kUsage[] = "usage: emulate [--cpu=NAME | --qemu-cpu=MODEL] PROGRAM [ARGUMENT]...";
constexpr char kElse[] =
    ", or set MARCHKIT_DEBIAN_MIRROR to the URL of a mirror of Debian. Under Bazel, then run "
    "`bazel shutdown`.";

[[noreturn]] void Fail(const std::string& message) {
  std::fprintf(stderr, "marchkit emulate: %s\n", message.c_str());
  std::exit(kCannotRun);
}

[[noreturn]] void Execute(std::vector<std::string> command, char** rest) {
  for (; *rest != nullptr; ++rest) command.emplace_back(*rest);
  // The program is a path, as it is for QEMU, and is never looked up in PATH.
  if (!marchkit::Contains(command[0], '/')) command[0] = "./" + command[0];
  Fail(marchkit::support::TryToBecome(command));
}

std::optional<EmulatedCpu> FindCpu(std::string_view architecture, const char* text) {
  for (const EmulatedCpu& cpu : marchkit::CpusOf(architecture)) {
    if (marchkit_same_name(std::string(cpu.name).c_str(), text)) return cpu;
  }
  return std::nullopt;
}

EmulatedCpu CpuOfOption(std::string_view architecture, const char* text) {
  if (const auto cpu = FindCpu(architecture, text)) return *cpu;
  std::string message = marchkit::Cat("--cpu names no CPU of ", architecture,
                                      ". Use the emulator of a build for that CPU, or one of:");
  for (const EmulatedCpu& cpu : marchkit::CpusOf(architecture)) (message += ' ') += cpu.name;
  Fail(message);
}

// Returns the bytes of an ELF file's e_machine, which every class of file has in the same place.
std::string MachineOf(const std::string& path) {
  std::string machine(sizeof(Elf64_Ehdr::e_machine), '\0');
  std::ifstream(path)
      .seekg(offsetof(Elf64_Ehdr, e_machine))
      .read(machine.data(), std::ssize(machine));
  return machine;
}

// Returns the list in an environment variable with `first` ahead of it.
std::string Before(const char* variable, const std::string& first) {
  const char* const callers = std::getenv(variable);
  return callers != nullptr && *callers != '\0' ? first + ":" + callers : first;
}

[[noreturn]] void RunOnHostCpu(const Plan& plan, const std::string& root, std::string_view features,
                               char** program) {
  const std::string cause =
      "QEMU cannot emulate " + marchkit::Join(marchkit::NotEmulated(features), " ");
  // No two architectures have a feature of the same name.
  const std::string usable = marchkit::FeatureWords(
      marchkit_cpu_detect(marchkit_this_cpu(), MARCHKIT_ALL_FEATURES).usable);
  std::vector<std::string_view> lacked = marchkit::Fields(features);
  std::erase_if(lacked, [&](std::string_view name) { return marchkit::HasField(usable, name); });
  if (!lacked.empty()) {
    Fail(cause + ", and this machine lacks " + marchkit::Join(lacked, " ") +
         ". Run this on a machine that has them, or choose an older CPU.");
  }
  std::fprintf(stderr, "marchkit emulate: %s; using this machine's CPU.\n", cause.c_str());
  const std::string libraries = root + "/" + plan.One("library_folder");
  // Only a glibc that needs this has it.
  const std::string init_once = "libmarchkit_init_once.so";
  if (access((libraries + "/" + init_once).c_str(), R_OK) == 0) {
    setenv("LD_PRELOAD", Before("LD_PRELOAD", init_once).c_str(), 1);
  }
  Execute({root + "/" + plan.One("loader"), "--library-path", Before("LD_LIBRARY_PATH", libraries)},
          program);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 4) Fail(kUsage);
  const std::string folder = std::string(argv[1]) + "/";
  const Plan plan = Plan::Read(argv[2]);
  const std::string root = folder + plan.One("root");
  const std::string architecture = plan.One("architecture");
  const std::string name = plan.One("cpu");
  const std::string features = marchkit::Join(plan.All("feature"), " ");
  const std::string qemu_options = marchkit::Join(plan.All("qemu_options"), "");
  const std::optional<EmulatedCpu> known = FindCpu(architecture, name.c_str());
  EmulatedCpu cpu = {architecture, name, known ? known->model : "", features};
  std::string qemu_folder = folder;
  bool has_root = true;
  std::optional<std::string> qemu_cpu;

  char** program = argv + 3;
  for (; *program != nullptr && **program == '-'; ++program) {
    const std::string_view option = *program;
    if (option.starts_with("--cpu=")) {
      cpu = CpuOfOption(architecture, std::strchr(*program, '=') + 1);
    } else if (option.starts_with("--qemu-cpu=")) {
      qemu_cpu = std::strchr(*program, '=') + 1 + qemu_options;
    } else if (option.starts_with("--qemu=")) {
      qemu_folder = std::string(std::strchr(*program, '=') + 1) + "/";
    } else if (option == "--host-libraries") {
      has_root = false;
    } else if (option == "--") {
      ++program;
      break;
    } else if (option == "--help") {
      return std::puts(kUsage) < 0 ? kCannotRun : 0;
    } else {
      Fail(kUsage);
    }
  }
  if (*program == nullptr) Fail(kUsage);
  if (access(*program, R_OK) != 0) {
    Fail(marchkit::Cat("cannot open ", *program, ": ", std::strerror(errno)));
  }

  // A script's interpreter belongs to the host.
  if (!marchkit::IsElfFile(*program)) Execute({}, program);
  if (MachineOf(*program) != MachineOf(root + "/" + plan.One("loader"))) {
    Fail(marchkit::Cat(*program, " is for another architecture than ", name,
                       ". Use the emulator for the program's own CPU, as with `marchkit run "
                       "--cpu=NAME`. `marchkit audit` names that CPU."));
  }

  if (!qemu_cpu) {
    if (!marchkit::NotEmulated(cpu.features).empty())
      RunOnHostCpu(plan, root, cpu.features, program);
    qemu_cpu = marchkit::QemuCpu(cpu, qemu_options);
  }
  const std::string qemu = plan.Has("qemu") ? qemu_folder + plan.One("qemu") : "";
  if (access(qemu.c_str(), X_OK) != 0) {
    Fail(marchkit::Cat("there is no usable QEMU. Install qemu-user 7.2 or later", kElse));
  }
  const std::string lacked = marchkit::FirstLacked(
      *qemu_cpu, marchkit::support::ReadFile(qemu_folder + plan.One("qemu_lacks")));
  if (!lacked.empty()) {
    Fail(marchkit::Cat("this QEMU cannot emulate ", lacked, ". Install qemu-user 9 or later",
                       kElse));
  }
  if (plan.Has("sanitizers")) {
    // A sanitizer would start itself again to fix its addresses, and QEMU does not follow an exec.
    // The search for leaks needs ptrace, which QEMU lacks.
    personality(personality(0xffffffff) | ADDR_NO_RANDOMIZE);
    setenv("ASAN_OPTIONS", Before("ASAN_OPTIONS", "detect_leaks=0").c_str(), 1);
  }
  if (!has_root) Execute({qemu, "-cpu", *qemu_cpu, "--"}, program);
  if (std::getenv("LD_LIBRARY_PATH") != nullptr) {
    setenv("LD_LIBRARY_PATH", Before("LD_LIBRARY_PATH", "/" + plan.One("library_folder")).c_str(),
           1);
  }
  Execute({qemu, "-cpu", *qemu_cpu, "-L", root, "--"}, program);
}
