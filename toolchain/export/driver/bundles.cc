#include "toolchain/export/driver/bundles.h"

#include <filesystem>
#include <string>

#include "toolchain/export/driver/options.h"
#include "toolchain/multi_cpu/request.h"
#include "toolchain/support/files.h"
#include "toolchain/support/plan.h"
#include "toolchain/support/process.h"
#include "toolchain/support/text.h"
#include "toolchain/support/workshop.h"

namespace marchkit::driver {
namespace {

namespace fs = std::filesystem;
using support::Plan;
using support::Workshop;

// A compiler's command line, taken apart.
struct Compilation {
  Words command;  // Without the source, and without what names an output.
  std::string source;
  std::string object;
  Words dependency_flags;
  std::string dependency_file;  // Empty if none is wanted.
};

Compilation Read(const Words& command) {
  const Options options = ParseForCompiler(ExpandResponseFiles(command));
  // The first input is the compiler itself.
  const Option* const source = Last(options, {""});
  const Option* const object = Last(options, {"o"});
  if (!Last(options, {"c"}) || !object || source == &options.front()) {
    support::Fail("the compiler's command needs a source, -c, and -o with the object's name.");
  }
  Compilation parts;
  parts.source = source->value;
  parts.object = object->value;
  for (const Option& option : options) {
    if (&option == source || option.Is({"c", "o", "MF"})) continue;
    Append(option.Is({"MD", "MMD", "MP", "MQ", "MT"}) ? parts.dependency_flags : parts.command,
           option.words);
  }
  if (Last(options, {"MD", "MMD"})) {
    const Option* const file = Last(options, {"MF"});
    parts.dependency_file =
        file ? fs::path(file->value) : fs::path(object->value).replace_extension("d");
    if (!Last(options, {"MQ", "MT"})) Append(parts.dependency_flags, {"-MQ", object->value});
  }
  return parts;
}

// As toolchain/multi_cpu/cc_multi_cpu_library.bzl's, which has the reasons.
Words VariantFlags(const Folder& folder, const Plan& table, const std::string& cpu) {
  Words flags = {"-fPIC", "-fno-lto", "-gno-split-dwarf", "-ffunction-sections", "-fdata-sections"};
  if (cpu == folder.Cpu()) return flags;
  const auto known = multi_cpu::Table::Read(table);
  const std::string floor = known.Words(known.floor);
  const int bytes = HasField(floor, "avx512f") ? 64 : HasField(floor, "avx") ? 32 : 16;
  for (const std::string& line : table.All("flag")) {
    if (line.starts_with(cpu + "=")) flags.push_back(line.substr(cpu.size() + 1));
  }
  Append(flags, {Cat("-DMARCHKIT_FLOOR_VECTOR_BYTES=", bytes), "-include",
                 folder.Path("libexec/eigen_abi.h")});
  return flags;
}

// The probe has a mask for each feature that is on. It takes the source's suffix, since the flags
// may suit only that language.
multi_cpu::Features FeaturesOf(const Folder& folder, const Workshop& scratch, Words command,
                               const fs::path& source) {
  const std::string probe = support::ReadFile(folder.Path("libexec/marchkit_features.c"));
  Append(command, {"-E", "-P", "-w", "-Qunused-arguments",
                   scratch.Write("probe" + source.extension().string(), probe)});
  const std::string text = support::Output(command);
  multi_cpu::Features features = 0;
  for (size_t at = text.rfind("marchkit_variant_features");
       (at = text.find("0x", at)) != text.npos;) {
    features |= std::stoull(text.substr(at++), nullptr, 16);
  }
  return features;
}

// A variant may include a header that the others do not. CMake reads only a file's first rule, so
// that gets them all. Any further rules are those of -MP.
std::string MergedDependencies(const Words& files) {
  std::string rule, others;
  for (const std::string& text : files) {
    size_t end = text.find('\n');
    while (end != text.npos && text[end - 1] == '\\') end = text.find('\n', end + 1);
    const size_t begin = rule.empty() ? 0 : text.find(": ") + 1;
    rule += text.substr(begin, end - begin);
    if (end != text.npos) others += text.substr(end + 1);
  }
  return rule + "\n" + others;
}

}  // namespace

int CompileBundle(const Folder& folder, const Plan& table, const Words& cpus,
                  const Words& command) {
  const auto known = multi_cpu::Table::Read(table);
  const Compilation parts = Read(command);
  const Workshop scratch(folder.Path("bin"), parts.object + ".parts");

  std::string plan;
  Words variants = {folder.Cpu()};
  for (const std::string& cpu : cpus) {
    if (!known.needs.contains(cpu)) continue;
    plan += Plan::Line("cpu", cpu);
    if (known.needs.at(cpu) & ~known.floor) variants.push_back(cpu);
  }
  Words archive = {"llvm-ar", "rcSD", scratch.Path("bundle"), scratch.Path("plan")};
  Words dependencies;
  for (const std::string& cpu : variants) {
    Words compiler = parts.command;
    // On Arm an -march would win over the variant's -mcpu, wherever it stood.
    if (cpu != folder.Cpu())
      std::erase_if(compiler, [](const std::string& word) { return word.starts_with("-march="); });
    Append(compiler, VariantFlags(folder, table, cpu));
    Words compile = compiler;
    archive.push_back(scratch.Path(cpu + ".o"));
    Append(compile, parts.dependency_flags);
    if (!parts.dependency_file.empty()) Append(compile, {"-MF", scratch.Path("dependencies")});
    Append(compile, {"-c", parts.source, "-o", archive.back()});
    if (const int status = support::Run(compile)) return status;
    if (!parts.dependency_file.empty()) dependencies.push_back(scratch.Read("dependencies"));
    plan += Plan::Line("variant", cpu) +
            Plan::Line("features", Hex(FeaturesOf(folder, scratch, compiler, parts.source)));
  }
  scratch.Write("plan", plan);
  scratch.Run(archive);
  if (!parts.dependency_file.empty())
    support::WriteFile(parts.dependency_file, MergedDependencies(dependencies));
  fs::rename(scratch.Write("object", kBundleMark + scratch.Read("bundle")), parts.object);
  return 0;
}

}  // namespace marchkit::driver
