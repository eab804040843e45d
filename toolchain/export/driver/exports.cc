#include "toolchain/export/driver/exports.h"

#include <elf.h>

#include <filesystem>
#include <fstream>
#include <functional>

#include "toolchain/export/driver/libraries.h"
#include "toolchain/support/files.h"
#include "toolchain/support/plan.h"
#include "toolchain/support/process.h"
#include "toolchain/support/text.h"
#include "toolchain/support/workshop.h"

namespace marchkit::driver {
namespace {

namespace fs = std::filesystem;
using support::Plan;

// Returns the input's key in the plan, or nothing for a linker script.
std::string KindOf(const fs::path& input) {
  Elf64_Ehdr header = {};
  std::ifstream(input, std::ios::binary).read(reinterpret_cast<char*>(&header), sizeof header);
  const std::string_view start(reinterpret_cast<char*>(header.e_ident), EI_NIDENT);
  if (start.starts_with(ELFMAG)) return header.e_type == ET_DYN ? "shared" : "archive";
  return start.starts_with("!<") || start.starts_with("BC\xc0\xde") ? "archive" : "";
}

std::string PlanOf(const Folder& folder, const Options& options, const fs::path& output) {
  const Option* const soname = Last(options, {"soname", "h"});
  std::string plan = Plan::Line("bin", folder.Path("bin")) + Plan::Line("linked", output.string()) +
                     Plan::Line("cxx_runtime", folder.CxxRuntime()) +
                     Plan::Line("glibc", folder.Setting("glibc").at(0)) +
                     Plan::Line("soname", soname ? soname->value : output.filename().string());
  if (!Variable(kSanitized).empty()) plan += Plan::Line("sanitized", "yes");
  for (const fs::path& input : InputsOf(options)) {
    const std::string kind = KindOf(input);
    if (kind == "shared" || (!kind.empty() && !folder.Holds(input))) {
      plan += Plan::Line(kind, input.string());
    }
  }
  return plan;
}

}  // namespace

int LinkWithExports(const Folder& folder, const std::string& request, const Options& options,
                    Words command) {
  const Option* const named = Last(options, {"o", "output"});
  const std::string output = named ? named->value : "a.out";
  const support::Workshop scratch("", output + ".parts");
  const std::string engine = folder.Path("libexec/interface"), flags = scratch.Path("flags");
  const std::string plan =
      scratch.Write("plan", support::ReadFile(request) + PlanOf(folder, options, output));
  // The linker lists the script among its inputs, so a build system has to find it afterwards,
  // and no newer than the link.
  const std::string script = Cat(request, "-", std::hash<std::string>()(output), ".ld");
  int status = support::Run({engine, "prepare", plan, script, flags});
  if (status != 0) return status;
  fs::last_write_time(script, fs::last_write_time(request));

  // Those flags are for the compiler.
  for (const std::string& flag : ExpandResponseFiles({"@" + flags})) {
    if (flag.starts_with("-Wl,")) {
      for (const auto word : Fields(std::string_view(flag).substr(3), ","))
        command.emplace_back(word);
    } else if (flag != "-Xlinker") {
      command.push_back(flag);
    }
  }
  status = support::Run(command);
  if (status == 0) status = support::Run({engine, "check", plan, scratch.Path("checked")});
  if (status != 0) fs::remove(output);
  return status;
}

}  // namespace marchkit::driver
