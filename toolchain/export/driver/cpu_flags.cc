#include "toolchain/export/driver/cpu_flags.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <sstream>
#include <string>
#include <string_view>

#include "toolchain/support/files.h"
#include "toolchain/support/process.h"

namespace marchkit::driver {
namespace {

// The flags stand between the two. Bitcode holds the note as plain text too, but with no end mark.
constexpr std::string_view kNoteBegin = "marchkit-cpu-flags(";
constexpr char kNoteEnd = ')';
constexpr char kNative[] = "native";

bool Contains(const Words& words, const std::string& word) {
  return std::ranges::find(words, word) != words.end();
}

// The macros of the instruction sets that Clang may use unasked under these flags.
std::set<std::string> InstructionSets(const Folder& folder, const std::string& flags) {
  Words command = folder.Clang("clang.cfg");
  std::istringstream stream(flags);
  for (std::string flag; stream >> flag;) command.push_back(flag);
  Append(command, {"-dM", "-E", "-xc", "/dev/null"});

  const Words known = folder.Setting("feature_macro");
  std::set<std::string> macros;
  std::istringstream output(support::Capture(command).out);
  for (std::string word; output >> word;) {
    if (Contains(known, word)) macros.insert(word);
  }
  return macros;
}

bool IsNewer(const Folder& folder, const std::string& flags) {
  static const std::set<std::string> exported = InstructionSets(folder, "");
  return !std::ranges::includes(exported, InstructionSets(folder, flags));
}

// The different notes of the objects that Clang compiled, or none if one of those has no note.
std::set<std::string> NotesOfAll(const Folder& folder, const Options& options) {
  std::set<std::string> notes;
  for (const Option& option : options) {
    const std::string& path = option.value;
    std::error_code ignored;
    if (!option.IsInput() || !path.ends_with(".o") || folder.Holds(path) ||
        !std::filesystem::is_regular_file(path, ignored)) {
      continue;
    }
    const std::string object = support::ReadFile(path);
    const size_t note = object.find(kNoteBegin);
    if (note != std::string::npos) {
      const size_t begin = note + kNoteBegin.size();
      notes.insert(object.substr(begin, object.find(kNoteEnd, begin) - begin));
    } else if (object.find("clang version") != std::string::npos) {
      return {};
    }
  }
  return notes;
}

void WarnOf(const Folder& folder, const std::string& cause) {
  Warn(cause + ", but this toolchain and its guard are for " + folder.Cpu() +
       ", where the output may die of an illegal instruction. Drop the flag, or export the "
       "toolchain for the newer CPU.");
}

}  // namespace

Words NoteCpuFlags(const Folder& folder, const Options& options) {
  const Words features = folder.Setting("feature");
  const Words exported = folder.Setting("cpu_flag");
  std::string flags;
  bool differs = false;
  for (const Option& option : options) {
    if (!option.name.starts_with('m')) continue;
    const bool off = option.name.starts_with("mno-");
    if (option.Is({"march", "mcpu", "msse4"}) ||
        Contains(features, option.name.substr(off ? 4 : 1))) {
      flags += (flags.empty() ? "" : " ") + option.words[0];
      differs |= !off && !Contains(exported, option.words[0]);
    }
  }
  const Option* const cpu = Last(options, {"march", "mcpu"});
  const bool native = cpu && cpu->value == "native";
  SetVariable(kCpuFlagsOfLink, cpu && differs && !native ? cpu->words[0] : "");
  if (native) {
    // No project can dispatch to whichever CPU happened to build it. For another architecture than
    // this machine's, Clang refuses the flag.
    if (Last(options, {""}) && folder.Setting("foreign_host").empty()) {
      WarnOf(folder, cpu->words[0] + " builds for this machine's CPU");
    }
    // `marchkit wheel` looks for this note in what is linked.
    flags = kNative;
  }
  if (!differs || Last(options, {"frecord-command-line", "frecord-gcc-switches"})) return {};
  return {"-Xclang", "-record-command-line", "-Xclang", std::string(kNoteBegin) + flags + kNoteEnd};
}

void CheckCpuFlags(const Folder& folder, const Options& options) {
  if (!Variable(kInProbe).empty()) return;
  // The compiler has warned of kNative.
  const auto is_newer = [&](const std::string& flags) {
    return flags != kNative && IsNewer(folder, flags);
  };
  const std::string of_link = Variable(kCpuFlagsOfLink);
  if (!of_link.empty() && is_newer(of_link)) {
    WarnOf(folder, "the link is given " + of_link);
    return;
  }
  const std::set<std::string> notes = NotesOfAll(folder, options);
  if (!notes.empty() && std::ranges::all_of(notes, is_newer)) {
    WarnOf(folder, "every object was compiled with flags such as " + *notes.begin());
  }
}

}  // namespace marchkit::driver
