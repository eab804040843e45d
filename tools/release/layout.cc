#include "tools/release/layout.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <string_view>

#include "toolchain/support/patterns.h"
#include "toolchain/support/process.h"
#include "toolchain/support/text.h"
#include "tools/audit/binding.h"
#include "tools/audit/limits.h"
#include "tools/release/trees.h"

namespace marchkit::release {
namespace {

using support::Plan;

// The size of `description` in toolchain/runtime/launcher/launcher.c.
constexpr size_t kDescriptionSize = 1024;

std::string NameOf(const std::string& path) { return path.substr(path.rfind('/') + 1); }

bool IsLibrary(const std::string& path) {
  return path.ends_with(".a") || path.ends_with(".lo") || path.ends_with(".so") ||
         Contains(NameOf(path), ".so.");
}

class Placer {
 public:
  Placer(const Plan& plan, const support::Workshop& scratch) : plan_(plan), scratch_(scratch) {}

  Layout Place() {
    for (const Plan& build : plan_.Groups("build")) {
      layout_.builds.push_back({build, build.One("build"), Join(build.All("audit_cpu"), ""), {}});
    }
    if (plan_.Has("tree")) {
      TakeTrees();
    } else {
      PlacePrograms();
      PlaceLibraries();
    }
    for (const Plan& header : plan_.Groups("header")) {
      const std::string path = header.One("as");
      Put(layout_.texts, (path.starts_with("include/") ? "" : "include/") + path,
          header.One("header"));
    }
    for (const Plan& license : plan_.Groups("license")) {
      Put(layout_.texts, "licenses/" + license.One("as"), license.One("license"));
    }
    for (const Plan& other : plan_.Groups("other")) {
      const std::string file = other.One("other");
      Put(layout_.others, CleanFolder(other.One("folder")) + NameOf(file), file);
    }
    Put(taken_, kManifest, "the manifest");
    Put(taken_, kChecksums, "the checksums");
    CheckFolders();
    return layout_;
  }

 private:
  [[noreturn]] void Refuse(const std::string& message) const { release::Refuse(plan_, message); }

  void TakeTrees() {
    PlaceTrees(plan_, scratch_, layout_);
    taken_ = layout_.others;
    taken_.insert(layout_.links.begin(), layout_.links.end());
    for (const Build& build : layout_.builds) taken_.insert(build.files.begin(), build.files.end());
    for (const Plan& license : plan_.Groups("license_of")) {
      const std::string library = license.One("license_of"), file = license.One("text");
      for (const std::string& name : layout_.bundled) {
        if (!MatchesGlob(library, name)) continue;
        Put(layout_.texts, Cat("licenses/", name, "/", NameOf(file)), file);
      }
    }
  }

  // A file that is named twice goes in once.
  void Put(Files& files, const std::string& path, const std::string& file) {
    const std::string& first = taken_.try_emplace(path, file).first->second;
    if (first != file) {
      Refuse(
          Cat("both ", first, " and ", file, " would be ", path, ". Rename one, or leave it out."));
    }
    files[path] = file;
  }

  void PlacePrograms() {
    for (Build& build : layout_.builds) {
      const std::string suffix = plan_.Has("launcher") ? "." + build.cpu : "";
      for (const std::string& program : build.plan.All("program")) {
        if (IsLibrary(program)) {
          Refuse(NameOf(program) + " in `binaries` is a library. Put it in `libraries`.");
        }
        Put(build.files, "bin/" + NameOf(program) + suffix, program);
      }
    }
    if (!plan_.Has("launcher")) return;
    for (const std::string& program : layout_.builds.at(1).plan.All("program")) {
      Put(layout_.builds[0].files, "bin/" + NameOf(program),
          MakeLauncher(plan_, layout_, scratch_, NameOf(program)));
    }
  }

  void PlaceLibraries() {
    Files& shared = layout_.builds.at(0).files;
    bool is_linked = plan_.Has("program");
    for (const std::string& library : plan_.All("library")) {
      if (!IsLibrary(library)) {
        Refuse(NameOf(library) + " in `libraries` is neither a .so nor a .a. " +
               "Put a program in `binaries`, and anything else in `files`.");
      }
      is_linked |= !library.ends_with(".a");
      Put(shared, "lib/" + NameOf(library), library);
    }
    if (!is_linked) return;
    for (const std::string& library : plan_.All("runtime")) {
      Put(shared, "lib/" + NameOf(library), library);
    }
    audit::Limits limits;
    for (const std::string& name : plan_.All("provided")) limits.provided.emplace_back(Trim(name));
    // These have been through patchelf, after which objcopy may break them.
    for (const std::string& library : plan_.All("packaged")) {
      if (!audit::IsProvided(limits, NameOf(library))) {
        Put(layout_.others, "lib/" + NameOf(library), library);
        layout_.packaged.insert("lib/" + NameOf(library));
      }
    }
  }

  // Returns "share/doc/" for " ./share//doc", and nothing for the release's top.
  std::string CleanFolder(const std::string& typed) const {
    const std::string_view text = Trim(typed);
    bool is_inside = !text.starts_with('/') && std::ranges::none_of(text, [](unsigned char c) {
      return c < ' ' || c == '\\';
    });
    std::string folder;
    for (const std::string_view part : Fields(text, "/")) {
      is_inside &= part != "..";
      if (part != ".") folder += Cat(part, "/");
    }
    if (!is_inside) {
      Refuse("\"" + Printable(typed) +
             "\" in `files` is not a folder inside the release. Use one such as \"share/doc\".");
    }
    return folder;
  }

  void CheckFolders() const {
    for (const auto& [path, file] : taken_) {
      for (size_t slash = 0; (slash = path.find('/', slash + 1)) != path.npos;) {
        if (!taken_.contains(path.substr(0, slash))) continue;
        Refuse(Cat(path.substr(0, slash), " would be both a file and the folder of ", path,
                   ". Rename one."));
      }
    }
  }

  const Plan& plan_;
  const support::Workshop& scratch_;
  Layout layout_;
  Files taken_;
};

}  // namespace

void Refuse(const Plan& plan, const std::string& message) {
  plan.Report({message});
  std::exit(1);
}

std::string MakeLauncher(const Plan& plan, const Layout& layout, const support::Workshop& scratch,
                         const std::string& name) {
  std::string description = name + "/";
  for (size_t i = 1; i < layout.builds.size(); ++i) {
    const Build& build = layout.builds[i];
    description += build.cpu + (build.plan.Has("needs") ? "=" + build.plan.One("needs") : "") + "/";
  }
  if (description.size() >= kDescriptionSize) {
    Refuse(plan, "the launcher of " + name + " has no room for so many `cpus`. Leave some out.");
  }
  description.resize(kDescriptionSize, ' ');
  std::string launcher = scratch.Path("launcher of " + name);
  support::Output({plan.One("objcopy"),
                   "--update-section=.marchkit.builds=" + scratch.Write("builds", description),
                   plan.One("launcher"), launcher});
  return launcher;
}

void Edit(const Plan& plan, const Layout& layout, const std::string& path,
          const std::string& copy) {
  if (!layout.edits.contains(path) || layout.edits.at(path).empty()) return;
  std::filesystem::permissions(copy, std::filesystem::perms::owner_all);
  support::Command command = layout.edits.at(path);
  command.insert(command.begin(), plan.One("patchelf"));
  command.push_back(copy);
  support::Output(command);
}

Layout LayOut(const Plan& plan, const support::Workshop& scratch) {
  return Placer(plan, scratch).Place();
}

}  // namespace marchkit::release
