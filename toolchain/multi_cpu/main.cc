// Usage: combine LLVM_BIN PLAN OUTPUT
//
// Joins the object files of every variant into one, whose only global symbols
// are the entry points and the data that stays single. The plan has these keys:
//
//   label      the library's name, for messages
//   architecture, feature   its name, and each of its features in the order of a mask's bits
//   emitted, floor          masks in hexadecimal: what the compiler uses unasked, and the build's
//   CPU cpu        each of `cpus`, in their order function   each of `functions` header     a
//   header that other code can include too known_cpu  at least each of those. `needs` follows, with
//   its mask. variant    a CPU, the floor's first. Its `object` lines follow, one of which is the
//   probe's.
//
// A CPU whose features the floor has need not have a variant.

#include <iomanip>
#include <sstream>
#include <string>
#include <vector>

#include "toolchain/multi_cpu/entry_points.h"
#include "toolchain/multi_cpu/glue.h"
#include "toolchain/multi_cpu/public_words.h"
#include "toolchain/multi_cpu/request.h"
#include "toolchain/multi_cpu/sharing.h"
#include "toolchain/support/files.h"
#include "toolchain/support/plan.h"
#include "toolchain/support/workshop.h"

namespace marchkit::multi_cpu {
namespace {

using support::Plan;

Variant Gather(const support::Workshop& workshop, const std::string& cpu,
               const std::vector<std::string>& objects) {
  std::ostringstream list;
  std::set<std::string> weak_functions;
  for (const std::string& path : objects) {
    list << std::quoted(path) << '\n';
    weak_functions.merge(WeakFunctions(ObjectFile(support::ReadFile(path))));
  }
  // Without their groups, inline functions are no longer merged with other files' copies.
  workshop.Run({"ld.lld", "-r", "--force-group-allocation", "-o", workshop.Path(cpu + ".o"),
                "@" + workshop.Write("objects", list.str())});
  return {cpu, ObjectFile(workshop.Read(cpu + ".o")), weak_functions};
}

// Parts the variant's uses of its weak functions from their definitions, so that the uses
// can go to the entry points. Returns the renames that complete this.
std::string DetachWeakCalls(const support::Workshop& workshop, const Variant& variant,
                            const std::vector<EntryPoint>& entry_points) {
  std::string options, renames;
  for (const EntryPoint& entry : entry_points) {
    if (!entry.weak) continue;
    options += "--wrap=" + entry.name + "\n";
    renames += "__wrap_" + entry.name + " " + entry.name + "\n";
  }
  if (!options.empty()) {
    const std::string object = workshop.Path(variant.cpu + ".o");
    workshop.Run({"ld.lld", "-r", "-o", object, object, "@" + workshop.Write("wraps", options)});
  }
  return renames;
}

int Combine(const support::Workshop& workshop, const Plan& plan, const std::string& output) {
  const std::vector<std::string> cpus = plan.All("cpu"), functions = plan.All("function");
  const Table table = Table::Read(plan);
  plan.Report(OrderWarnings(cpus, table));
  if (plan.Report(NameProblems(functions))) return 1;

  std::vector<Variant> variants;
  for (const Plan& variant : plan.Groups("variant")) {
    const std::string cpu = variant.One("variant");
    if (variants.empty() || IsWorthKeeping(cpu, cpus, table)) {
      variants.push_back(Gather(workshop, cpu, variant.All("object")));
    }
  }
  const std::set<std::string> public_words = PublicWords(plan.All("header"));
  const Sharing sharing = DecideSharing(variants, public_words);
  const EntryPoints entry_points = FindEntryPoints(variants, functions, public_words);
  std::vector<std::string> problems = entry_points.problems;
  if (const Features extra = FeaturesOf(variants[0]) & ~table.floor) {
    problems.push_back(
        "`copts` turn on " + table.Words(extra) + " for " + variants[0].cpu +
        ", the build's own CPU, which nothing would check. Put them in a select() on the CPU.");
  }
  problems.insert(problems.end(), sharing.problems.begin(), sharing.problems.end());
  if (plan.Report(problems)) return 1;

  std::vector<std::string> link = {"ld.lld", "-r",
                                   "-o",     workshop.Path("all.o"),
                                   "-T",     workshop.Write("script", LinkerScript(variants))};
  std::string locals = std::string(kAlignedMalloc) + "\n";
  for (const Variant& variant : variants) {
    std::string renames = DetachWeakCalls(workshop, variant, entry_points.all);
    if (NeedsAlignedMalloc(variants, variant))
      renames += "malloc " + std::string(kAlignedMalloc) + "\n";
    for (const auto& [name, symbol] : variant.object.symbols()) {
      const bool is_local_data = symbol.binding == STB_LOCAL && symbol.type != STT_FUNC;
      if (is_local_data || (symbol.binding == STB_WEAK && sharing.shared.contains(name))) continue;
      renames += name + " " + Suffixed(name, variant) + "\n";
      locals += Suffixed(name, variant) + "\n";
    }
    for (const char* name : {"marchkit_code_begin", "marchkit_code_end", "marchkit_init_begin",
                             "marchkit_fini_begin"}) {
      locals += Suffixed(name, variant) + "\n";
    }
    link.push_back(workshop.Path(variant.cpu + ".private.o"));
    workshop.Run({"llvm-objcopy", "--redefine-syms=" + workshop.Write("renames", renames),
                  workshop.Path(variant.cpu + ".o"), link.back()});
  }
  link.push_back(workshop.Path("glue.o"));
  workshop.Run({"clang", "--no-default-config", "--target=" + table.architecture + "-linux-gnu",
                "-c", workshop.Write("glue.s", Assembly(table, variants, entry_points.all)), "-o",
                link.back()});
  workshop.Run(link);
  workshop.Run({"llvm-objcopy", "--localize-symbols=" + workshop.Write("locals", locals),
                workshop.Path("all.o"), output});
  return 0;
}

}  // namespace
}  // namespace marchkit::multi_cpu

int main(int argc, char** argv) {
  if (argc != 4) marchkit::support::Fail("usage: combine LLVM_BIN PLAN OUTPUT");
  const marchkit::support::Workshop workshop(argv[1], std::string(argv[3]) + ".parts");
  return marchkit::multi_cpu::Combine(workshop, marchkit::support::Plan::Read(argv[2]), argv[3]);
}
