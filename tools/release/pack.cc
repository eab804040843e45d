#include "tools/release/pack.h"

#include <cstdio>
#include <filesystem>
#include <map>
#include <set>

#include "toolchain/support/process.h"
#include "toolchain/support/text.h"

namespace marchkit::release {
namespace {

using support::Plan;
using support::Workshop;

bool IsStatic(const std::string& path) { return path.ends_with(".a"); }

// Returns a place for the release's `path`, apart from the scratch folder's other files.
std::string InScratch(const Workshop& scratch, const std::string& path) {
  const std::filesystem::path place = scratch.Path("packed/" + path);
  std::filesystem::create_directories(place.parent_path());
  return place;
}

// Returns the file that objcopy made for `path`.
std::string Objcopy(const Plan& plan, const Workshop& scratch, support::Command options,
                    const std::string& file, const std::string& path) {
  std::string output = InScratch(scratch, path);
  options.insert(options.begin(), plan.One("objcopy"));
  options.insert(options.end(), {file, output});
  support::Output(options);
  return output;
}

// GDB looks for the file that the link names in a folder .debug beside the program.
std::string DebugPath(std::string path) {
  return path.insert(path.rfind('/') + 1, ".debug/") + ".debug";
}

std::string DebugFile(const Plan& plan, const Workshop& scratch, const std::string& path,
                      const std::string& file) {
  return Objcopy(plan, scratch, {"--only-keep-debug"}, file, DebugPath(path));
}

std::string Stripped(const Plan& plan, const Layout& layout, const Workshop& scratch,
                     const std::string& path, const std::string& file) {
  if (layout.unstripped.contains(path)) {
    std::filesystem::copy_file(file, InScratch(scratch, path));
    return InScratch(scratch, path);
  }
  if (IsStatic(path)) return Objcopy(plan, scratch, {"--strip-debug"}, file, path);
  const std::string link = "--add-gnu-debuglink=" + DebugFile(plan, scratch, path, file);
  return Objcopy(plan, scratch, {"--strip-unneeded", link}, file, path);
}

// Writes the bytes that mtree would misread in octal.
std::string Escaped(const std::string& path) {
  std::string text;
  for (const unsigned char c : path) {
    char octal[8];
    std::snprintf(octal, sizeof octal, "\\%03o", c);
    text += c > '#' && c <= '~' && c != '=' && c != '\\' ? std::string(1, c) : octal;
  }
  return text;
}

// `members` are the mtree attributes of any that are not plain files, by path.
void Archive(const Plan& plan, const Workshop& scratch, const Files& files,
             const std::set<std::string>& executable, std::map<std::string, std::string> members,
             const std::string& archive) {
  const std::string name = plan.One("name");
  const std::string top = name.substr(name.rfind('/') + 1);
  for (const auto& [path, file] : files) {
    for (size_t slash = 0; (slash = path.find('/', slash + 1)) != path.npos;) {
      members[path.substr(0, slash)] = "type=dir mode=755";
    }
    members[path] = Cat("type=file mode=", executable.contains(path) ? "755" : "644",
                        " contents=", Escaped(file));
  }

  // An mtree file gives every attribute, so none comes from the file system. The top folder's name
  // has no slash, so the reader steps into it, and ".." steps out.
  std::string mtree = "#mtree\n/set uid=0 gid=0 time=946684800 nlink=1\n";
  mtree += Escaped(top) + " type=dir mode=755\n..\n";
  for (const auto& [path, attributes] : members) {
    mtree += Cat(Escaped(top + "/" + path), " ", attributes, "\n");
  }
  support::Output({plan.One("bsdtar"), "--create", "--gzip", "--options=gzip:!timestamp",
                   "--format=gnutar", "--file", archive, "@" + scratch.Write("mtree", mtree)});
}

}  // namespace

void Pack(const Plan& plan, const Layout& layout, const Workshop& scratch,
          const std::string& manifest, const std::string& archive) {
  Files files = layout.texts;
  std::set<std::string> executable;
  for (const auto& [path, file] : layout.others) {
    files[path] = file;
    const bool is_by_programs = path.starts_with("bin/") || path.starts_with("libexec/");
    if (layout.executable.contains(path) ? layout.executable.at(path) : is_by_programs) {
      executable.insert(path);
    }
  }
  for (const Build& build : layout.builds) {
    for (const auto& [path, file] : build.files) {
      files[path] = Stripped(plan, layout, scratch, path, file);
      Edit(plan, layout, path, files[path]);
      if (!IsStatic(path)) executable.insert(path);
    }
  }
  files[kManifest] = manifest;
  const std::string checksums = scratch.Write(kChecksums, Checksums(files));
  files[kChecksums] = checksums;
  std::map<std::string, std::string> members;
  for (const std::string& path : layout.folders) members[path] = "type=dir mode=755";
  for (const auto& [path, target] : layout.links) {
    members[path] = "type=link mode=777 link=" + Escaped(target);
  }
  Archive(plan, scratch, files, executable, members, archive);
}

void PackDebug(const Plan& plan, const Layout& layout, const Workshop& scratch,
               const std::string& archive) {
  Files files;
  for (const Build& build : layout.builds) {
    for (const auto& [path, file] : build.files) {
      if (IsStatic(path) || layout.unstripped.contains(path)) continue;
      files[DebugPath(path)] = DebugFile(plan, scratch, path, file);
    }
  }
  Archive(plan, scratch, files, {}, {}, archive);
}

std::string Checksums(const Files& files) {
  constexpr size_t kDigits = 64;
  std::string text;
  for (const auto& [path, file] : files) {
    const std::string line = support::Output({"sha256sum", "--", file});
    // The line starts with a backslash if the file's name had to be escaped.
    text += Cat(line.substr(line.starts_with('\\') ? 1 : 0, kDigits), "  ", path, "\n");
  }
  return text;
}

}  // namespace marchkit::release
