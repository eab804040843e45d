// Usage: install FOLDER PLAN...
//
// Makes an export in FOLDER, which ends up whole or as it was. The plans are read as one, with
// these keys:
//
//   input   NAME=PATH, a folder that the steps know as NAME. They know the export as `new`.
//   set     NAME=VALUE, which replaces @NAME@ in the steps and in templates
//   borrow  a folder whose shared libraries get links in place of copies, in a temporary export
//   step    a kind of step. The steps run in their order, and the lines up to the next are its own:
//             file, program, folder   copies `from` to `to`
//             template                likewise, with the variables replaced
//             compiler                likewise, for bin/cc or bin/c++
//             link                    makes `to` a symbolic link to `from`
//             text                    appends `from` itself to `to`
//             run                     runs the command that its `word` lines make

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include "toolchain/export/destination.h"
#include "toolchain/support/files.h"
#include "toolchain/support/plan.h"
#include "toolchain/support/process.h"

namespace {

namespace fs = std::filesystem;
using marchkit::support::Fail;
using marchkit::support::Plan;
using marchkit::support::ReadFile;
using marchkit::support::WriteFile;

constexpr char kUsage[] = "usage: bazel run @marchkit//toolchain:export -- FOLDER";

std::pair<std::string, std::string> NameAndValue(const std::string& text) {
  const size_t equals = text.find('=');
  return {text.substr(0, equals), text.substr(equals + 1)};
}

std::string Expanded(std::string text, const Plan& plan) {
  for (const std::string& line : plan.All("set")) {
    const auto [name, value] = NameAndValue(line);
    for (size_t at = 0; (at = text.find("@" + name + "@", at)) != text.npos; at += value.size()) {
      text.replace(at, name.size() + 2, value);
    }
  }
  return text;
}

// Bazel and pip give the kit's files modes of their own.
void SetMode(const fs::path& path, bool is_program) {
  fs::permissions(path, static_cast<fs::perms>(is_program ? 0755 : 0644));
}

void CopyFolder(const fs::path& from, const fs::path& to, bool borrows) {
  constexpr auto kFollow = fs::directory_options::follow_directory_symlink;
  for (const auto& entry : fs::recursive_directory_iterator(from, kFollow)) {
    if (entry.is_directory()) continue;
    const fs::path copy = to / entry.path().lexically_relative(from);
    fs::create_directories(copy.parent_path());
    if (borrows && copy.filename().string().find(".so.") != std::string::npos) {
      fs::create_symlink(fs::canonical(entry), copy);
      continue;
    }
    fs::copy_file(entry, copy);
    SetMode(copy, (entry.status().permissions() & fs::perms::owner_exec) != fs::perms::none &&
                      !to.string().ends_with("licenses"));
  }
}

// ccache cannot see the flags in a configuration file. It tells compilers apart by
// size and time, or by content, so the flags go after the end of the ELF file, padded
// to a length that depends on them.
std::string FlagsForCcache() {
  constexpr size_t kLengths = 1 << 18;
  const std::hash<std::string> hash;
  // Clang's release and glibc's count as flags too. Only toolchain.cmake names the latter.
  const std::string flags = ReadFile("new/bin/clang++.cfg") + ReadFile("new/toolchain.cmake") +
                            std::to_string(hash(ReadFile("new/bin/clang")));
  return flags + std::string(hash(flags) % kLengths, '\n');
}

void Take(const Plan& step, const Plan& plan) {
  const std::string kind = step.One("step");
  if (kind == "run") {
    std::vector<std::string> words = step.All("word");
    for (std::string& word : words) word = Expanded(word, plan);
    marchkit::support::Output(words);
    return;
  }
  const fs::path to = fs::absolute(step.One("to"));
  const std::string from = Expanded(step.One("from"), plan);
  fs::create_directories(to.parent_path());
  if (kind == "folder") return CopyFolder(from, to, std::ranges::count(plan.All("borrow"), from));
  if (kind == "link") return fs::create_symlink(from, to);
  if (kind == "text") {
    WriteFile(to, (fs::exists(to) ? ReadFile(to) : "") + from);
  } else if (kind == "template") {
    WriteFile(to, Expanded(ReadFile(from), plan));
  } else {
    WriteFile(to, ReadFile(from) + (kind == "compiler" ? FlagsForCcache() : ""));
  }
  SetMode(to, kind == "program" || kind == "compiler");
}

void Install(const Plan& plan, const fs::path& folder) {
  const fs::path scratch = marchkit::destination::Begin(folder);
  for (const std::string& line : plan.All("input")) {
    const auto [name, path] = NameAndValue(line);
    fs::create_directory_symlink(fs::absolute(path), scratch / name);
  }
  // With relative paths, nothing that is compiled depends on where this runs.
  fs::current_path(scratch);
  for (const char* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"}) unsetenv(name);
  for (const Plan& step : plan.Groups("step")) Take(step, plan);
  marchkit::destination::Finish(folder);
}

}  // namespace

int main(int argc, char** argv) {
  // Users know this program only as part of that one.
  static char name[] = "marchkit";
  program_invocation_short_name = name;
  if (argc < 3 || argv[1][0] == '\0' || argv[1][0] == '-') Fail(kUsage);
  const char* const start = std::getenv("BUILD_WORKING_DIRECTORY");
  try {
    fs::path folder = fs::weakly_canonical(fs::absolute(fs::path(start ? start : ".") / argv[1]));
    if (!folder.has_filename()) folder = folder.parent_path();
    Install(Plan::ReadAll({argv + 2, argv + argc}), folder);
    std::cout << "The toolchain is in " << marchkit::destination::Shown(folder) << ".\n";
  } catch (const fs::filesystem_error& error) {
    Fail(marchkit::destination::Shown(error.what()) +
         ". Check the folder's permissions and the free space.");
  }
}
