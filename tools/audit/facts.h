// What is true of one file, whatever it is audited against.

#ifndef MARCHKIT_TOOLS_AUDIT_FACTS_H_
#define MARCHKIT_TOOLS_AUDIT_FACTS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/audit/code/cpus.h"
#include "tools/audit/code/extensions.h"
#include "tools/audit/dispatch/guard.h"
#include "tools/audit/gpu/module.h"
#include "tools/audit/linking.h"
#include "tools/audit/wheel.h"

namespace marchkit::audit {

// A function with instructions above its architecture's baseline.
struct Use {
  std::string symbol;  // As in the file; empty if it has none.
  std::string member;  // Of an archive.
  uint64_t address = 0;
  Extensions needs;
  Extensions certain;          // Those of `needs` that run at start-up on every path.
  Extensions unguarded;        // Those of `needs` that can be reached without a check of the CPU.
  Guard guard = Guard::kNone;  // What stands before the rest.
};

// Something that refuses to start on a CPU without these, whatever the code uses.
struct Demand {
  std::string by;  // "guard" or "loader".
  std::string cpu;
  Extensions needs;
};

struct Warning {
  std::string id;
  std::string message;
};

// Code of a cc_multi_cpu_library, which runs only on a CPU that passes its gate.
struct Variant {
  std::string cpu;
  Extensions gate;
  Extensions uses;  // What it uses beyond the gate is among the file's own uses.
  uint64_t bytes = 0;
};

// A build that a wheel's stub loads from its own folder, only on a CPU that passes the gate.
struct Choice {
  std::string file;
  Extensions gate;
};

struct Code {
  const Architecture* architecture = Architectures().data();
  uint64_t bytes = 0;
  uint64_t unexamined_bytes = 0;
  uint64_t instructions = 0;
  bool has_cpuid = false;
  bool has_ifunc = false;
  std::vector<Use> uses;
  std::vector<Use> undecoded;      // Functions with bytes that are no known instruction.
  bool reaches_undecoded = false;  // Without a check of the CPU.
  std::vector<Variant> variants;
};

// Names the file that has a stripped one's symbols.
struct DebugLink {
  std::string name;
  uint32_t crc = 0;
};

struct Facts {
  std::string path;
  std::string kind;  // "program", "shared library", "object" or "archive".
  std::string machine;
  Linking linking;
  std::optional<Code> code;     // Absent for another architecture, or if it was skipped.
  std::vector<Module> modules;  // Of GPU code.
  std::vector<Demand> demands;
  std::vector<Choice> choices;
  std::vector<std::string> string_abis;  // Of "cxx11", "old" and "libc++".
  std::vector<Warning> warnings;
  std::optional<DebugLink> debug_link;
  bool for_gpu = false;  // Whether the file itself is GPU code, which no system's loader loads.

  bool is_program() const { return kind == "program"; }
  bool linked() const { return is_program() || kind == "shared library"; }
};

// A path that could not be audited.
struct Problem {
  std::string path;
  std::string message;
};

// A program, or a library that nothing else loads, with all that is loaded for it.
struct Process {
  struct Object {
    std::string name;
    std::optional<size_t> file;  // Its place in the survey. Without one, the system has to have it.
    std::vector<size_t> needs;   // The place in `scope` of each of the file's libraries.
    bool of_host = false;        // Whether it is there before the root is opened.
  };
  std::vector<Object> scope;  // In the order in which symbols are looked up.
  size_t root = 0;            // A place in the survey.
  size_t origin = 0;          // The same for all that come from one package, or from the disk.
  bool in_python = false;
};

// A wheel with a platform tag in its name, and the places of its files in the survey.
struct Wheel {
  std::string path;
  std::vector<WheelTag> tags;
  size_t begin = 0, end = 0;
};

struct Survey {
  std::vector<Facts> files;
  std::vector<Process> processes;
  std::vector<Wheel> wheels;
  std::vector<Problem> problems;
  uint64_t passed_over = 0;
};

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_FACTS_H_
