#include "tools/release/trees.h"

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "toolchain/support/files.h"
#include "toolchain/support/text.h"
#include "tools/audit/code/cpus.h"
#include "tools/audit/limits.h"
#include "tools/release/relocate.h"
#include "tools/release/tree.h"

namespace marchkit::release {
namespace {

namespace fs = std::filesystem;
using Kind = Entry::Kind;
using support::Plan;

void CheckArchitecture(const Plan& plan, const Tree& tree, const Build& build) {
  const audit::Cpu* const cpu = audit::FindCpu(build.cpu);
  if (cpu == nullptr) return;
  for (const auto& [path, entry] : tree.entries()) {
    const audit::Architecture* const actual = entry.architecture;
    if (actual == nullptr || actual == cpu->architecture) continue;
    Refuse(plan, Cat(Printable((tree.root() / path).string()), " is for ", actual->title, ", and ",
                     build.cpu, " is a CPU of ", cpu->architecture->title,
                     ". Name the CPU that the tree was built for."));
  }
}

// Takes the least CPU that the guard of a program asks for, or of a library if there is no program.
void FindCpu(const Tree& tree, Build& build) {
  const auto has = [&](Kind kind) {
    return std::ranges::any_of(tree.entries(),
                               [&](auto& pair) { return pair.second.kind == kind; });
  };
  const Kind kind = has(Kind::kProgram) ? Kind::kProgram : Kind::kLibrary;
  size_t fewest = SIZE_MAX;
  build.cpu = build.audit_cpu = audit::Architectures()[0].cpus[0].name;
  for (const auto& [path, entry] : tree.entries()) {
    if (entry.kind != kind || entry.is_bundled || entry.architecture == nullptr) continue;
    const std::string cpu(entry.guard.empty() ? entry.architecture->cpus[0].name : entry.guard);
    const StatusOr<audit::CpuLimit> limit = audit::ParseCpuLimit(cpu);
    if (!limit.ok() || limit->has.count() >= fewest) continue;
    fewest = limit->has.count();
    build.cpu = build.audit_cpu = cpu;
  }
}

class TreePlacer {
 public:
  TreePlacer(const Plan& plan, const support::Workshop& scratch, Layout& layout, const Tree& floor)
      : plan_(plan), scratch_(scratch), layout_(layout), floor_(floor) {}

  // The tree of the least capable CPU gives all that the CPUs share.
  void PlaceFloor(Build& build) {
    CheckArchitecture(plan_, floor_, build);
    for (const auto& [path, entry] : floor_.entries()) {
      if (entry.kind == Kind::kFolder) {
        layout_.folders.insert(path);
      } else if (entry.kind == Kind::kLink) {
        layout_.links[path] = ("/" / entry.target).lexically_relative(("/" / path).parent_path());
      } else if (entry.kind == Kind::kData) {
        PlaceData(path, entry);
      } else if (entry.kind == Kind::kProgram && plan_.Has("launcher")) {
        layout_.builds[0].files[path] = MakeLauncher(plan_, layout_, scratch_, path.filename());
        PlaceCode(floor_, path, ForCpu(path, build), build);
      } else {
        PlaceCode(floor_, path, path, build);
      }
    }
  }

  // Any other gives its programs, and the libraries that those load.
  void PlaceOther(const Tree& tree, Build& build) {
    CheckArchitecture(plan_, tree, build);
    for (const auto& [one, other] : {std::pair(&floor_, &tree), {&tree, &floor_}}) {
      for (const auto& [path, entry] : one->entries()) {
        if (entry.kind != Kind::kProgram) continue;
        if (other->entries().contains(path) && other->At(path).kind == Kind::kProgram) continue;
        Refuse(plan_, Cat(Printable(other->root().string()), " lacks the program ",
                          Printable(path.string()), ". Install the same into every tree."));
      }
    }
    for (const auto& [path, entry] : tree.entries()) {
      if (entry.kind == Kind::kProgram) PlaceCode(tree, path, ForCpu(path, build), build);
    }
  }

 private:
  std::string ForCpu(const fs::path& path, const Build& build) const {
    const std::string name = path.string() + "." + build.cpu;
    if (floor_.entries().contains(name)) {
      Refuse(plan_, Cat(Printable(name), " is in the way of the build for that CPU. Rename it."));
    }
    return name;
  }

  void PlaceData(const fs::path& path, const Entry& entry) {
    // Libtool's files hold only absolute paths, and links work without them.
    if (path.extension() == ".la") return;
    layout_.others[path] = entry.source;
    if (path.extension() == ".pc") {
      layout_.others[path] = scratch_.Write(Cat("package ", layout_.others.size()),
                                            RelocatedPackageFile(floor_, path));
    }
    layout_.executable[path] = entry.is_executable;
  }

  // A CPU's own library goes into a folder beside its usual one, so that `..` leads where it did.
  fs::path PlaceLibrary(const Tree& tree, const fs::path& path, Build& build) {
    const bool is_shared =
        &tree == &floor_ ||
        (floor_.entries().contains(path) && floor_.At(path).is_linked() &&
         support::ReadFile(floor_.At(path).source) == support::ReadFile(tree.At(path).source));
    if (is_shared) return path;
    fs::path own = fs::path(ForCpu(path.has_parent_path() ? path.parent_path() : "lib", build)) /
                   path.filename();
    if (!build.files.contains(own)) PlaceCode(tree, path, own, build);
    return own;
  }

  void PlaceCode(const Tree& tree, const fs::path& path, const fs::path& place, Build& build) {
    const Entry& entry = tree.At(path);
    build.files[place] = entry.source;
    if (entry.kind == Kind::kArchive) return;
    if (entry.is_bundled || entry.was_patched) layout_.unstripped.insert(place);
    if (entry.is_bundled) layout_.bundled.insert(path.filename());

    // The usual folders have the floor's libraries under the same names, and so come last.
    std::vector<fs::path> folders, usual = tree.SearchedBy(path);
    for (const auto& [name, library] : entry.needs) {
      const fs::path found = PlaceLibrary(tree, library, build);
      (found == library ? usual : folders).push_back(found.parent_path());
    }
    folders.insert(folders.end(), usual.begin(), usual.end());
    layout_.edits[place] = RunpathEdits(entry, place, folders);
  }

  const Plan& plan_;
  const support::Workshop& scratch_;
  Layout& layout_;
  const Tree& floor_;
};

}  // namespace

void PlaceTrees(const Plan& plan, const support::Workshop& scratch, Layout& layout) {
  auto build = layout.builds.begin() + (plan.Has("launcher") ? 1 : 0);
  const Tree floor(plan, build->plan.One("tree"));
  if (build->cpu.empty()) FindCpu(floor, *build);
  layout.warnings = PrefixWarnings(floor);
  TreePlacer placer(plan, scratch, layout, floor);
  placer.PlaceFloor(*build);
  if (plan.Has("launcher") && layout.builds[0].files.empty()) {
    Refuse(plan,
           "several trees are for programs, and these have none. Give a library variants "
           "with multi-cpu, and name one tree.");
  }
  while (++build != layout.builds.end())
    placer.PlaceOther(Tree(plan, build->plan.One("tree")), *build);
}

}  // namespace marchkit::release
