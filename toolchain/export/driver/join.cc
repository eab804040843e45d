#include "toolchain/export/driver/join.h"

#include <cstdint>
#include <filesystem>
#include <vector>

#include "toolchain/export/driver/bundles.h"
#include "toolchain/support/elf/archive.h"
#include "toolchain/support/files.h"
#include "toolchain/support/plan.h"
#include "toolchain/support/process.h"
#include "toolchain/support/text.h"
#include "toolchain/support/workshop.h"

namespace marchkit::driver {
namespace {

namespace fs = std::filesystem;
using support::Fail;
using support::Plan;
using support::Workshop;

struct Variant {
  std::string cpu;
  Words objects;
  uint64_t features = 0;
};

// Unpacks the inputs into the scratch folder.
class Sorter {
 public:
  explicit Sorter(const Workshop& scratch) : scratch_(scratch) {}

  void Add(const std::string& name, Bytes bytes) {
    const bool is_bundle = ConsumePrefix(bytes, kBundleMark);
    if (!IsArchive(bytes)) return plain.push_back(Write(name, bytes));
    const StatusOr<std::vector<Member>> members = ParseArchive(bytes);
    if (!members.ok()) Fail(Printable(name) + ": " + members.status().message());
    if (IsThinArchive(bytes)) Fail(Printable(name) + " is a thin archive. Name its objects.");
    if (is_bundle) return AddBundle(name, *members);
    for (const Member& member : *members) Add(std::string(member.name), member.bytes);
  }

  Words cpus;
  std::vector<Variant> variants;
  Words plain;

 private:
  std::string Write(const std::string& name, Bytes bytes) {
    return scratch_.Write(Cat(++count_, "-", fs::path(name).filename().string()),
                          std::string(bytes));
  }

  void AddBundle(const std::string& name, const std::vector<Member>& members) {
    const Plan plan = Plan::Read(Write("plan", members.at(0).bytes));
    const std::vector<Plan> listed = plan.Groups("variant");
    if (variants.empty()) {
      cpus = plan.All("cpu");
      variants.resize(listed.size());
    }
    if (plan.All("cpu") != cpus || listed.size() != variants.size()) {
      Fail(Printable(name) + " was compiled for other CPUs than the objects before it. " +
           "Compile all with the same --cpus.");
    }
    for (size_t i = 0; i < listed.size(); ++i) {
      variants[i].cpu = listed[i].One("variant");
      variants[i].objects.push_back(Write(name, members.at(i + 1).bytes));
      variants[i].features |= std::stoull(listed[i].One("features"), nullptr, 16);
    }
  }

  const Workshop& scratch_;
  int count_ = 0;
};

// Returns the object from which the engine reads a variant's gate.
std::string Probe(const Folder& folder, const Workshop& scratch, const Variant& variant) {
  std::string object = scratch.Path(variant.cpu + "-probe.o");
  const std::string source =
      "const unsigned long long marchkit_variant_features = " + Hex(variant.features) + ";\n";
  Words command = folder.Clang("clang.cfg");
  Append(command, folder.Setting("branch_protection"));
  Append(command, {"-fdata-sections", "-c", "-o", object, scratch.Write("probe.c", source)});
  support::Output(command);
  return object;
}

std::string PlanOf(const Folder& folder, const Workshop& scratch, const Library& library,
                   const Sorter& sorted) {
  std::string plan = Plan::Line("label", Printable(fs::path(library.archive).filename().string())) +
                     support::ReadFile(folder.Path(kCpuTable));
  for (const std::string& cpu : sorted.cpus) plan += Plan::Line("cpu", cpu);
  for (const std::string& name : library.functions) plan += Plan::Line("function", name);
  for (const std::string& path : library.headers) plan += Plan::Line("header", path);
  for (const Variant& variant : sorted.variants) {
    plan +=
        Plan::Line("variant", variant.cpu) + Plan::Line("object", Probe(folder, scratch, variant));
    for (const std::string& path : variant.objects) plan += Plan::Line("object", path);
  }
  return scratch.Write("plan", plan);
}

}  // namespace

int JoinBundles(const Folder& folder, const Library& library) {
  const Workshop scratch(folder.Path("bin"), library.archive + ".parts");
  Sorter sorted(scratch);
  for (const std::string& path : library.inputs) sorted.Add(path, support::ReadFile(path));
  // A build system must not take what is there for the result.
  fs::remove(library.archive);

  Words archive = {"llvm-ar", "qcsLD", scratch.Path("library.a")};
  if (sorted.variants.empty()) {
    Fail(
        "no input has variants. Make them with `multi-cpu compile`. In CMake, set any compiler "
        "launcher before marchkit_multi_cpu_library.");
  }
  if (sorted.cpus.empty()) {
    // With no CPU of this architecture it is a plain library.
    Append(archive, sorted.variants[0].objects);
  } else {
    Append(archive, {scratch.Path("variants.o"), folder.Path("libexec/dispatch.a")});
    if (const int status =
            support::Run({folder.Path("libexec/combine"), folder.Path("bin"),
                          PlanOf(folder, scratch, library, sorted), scratch.Path("variants.o")})) {
      return status;
    }
  }
  Append(archive, sorted.plain);
  scratch.Run(archive);
  fs::rename(scratch.Path("library.a"), library.archive);
  return 0;
}

}  // namespace marchkit::driver
