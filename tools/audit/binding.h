// Binds each file's libraries, versions and symbols as the loader of every ABI would, all at once.

#ifndef MARCHKIT_TOOLS_AUDIT_BINDING_H_
#define MARCHKIT_TOOLS_AUDIT_BINDING_H_

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "tools/audit/facts.h"
#include "tools/audit/limits.h"
#include "tools/audit/system/abis.h"

namespace marchkit::audit {

// A reason for which the loaders of some ABIs refuse a file.
struct Refusal {
  enum class Kind : uint8_t {
    kLoader,     // Of the file's form, its interpreter, its C library or its kernel.
    kVersion,    // The system's library is too old.
    kSymbol,     // The system's library lacks it, or a policy forbids it.
    kShipped,    // A shipped library is not the one that the file was linked against.
    kLibrary,    // It is neither promised nor shipped.
    kUndefined,  // Nothing that is known defines the symbol.
  };
  Kind kind = Kind::kLoader;
  std::string subject;  // What goes after "needs".
  std::string message;  // Empty where the kind and the subject say it all.
  AbiSet abis;
  bool of_glibc = false;  // Whether a newer glibc is what it takes.

  // Whether something that is installed, or a host program, can supply it.
  bool can_be_supplied() const { return kind == Kind::kLibrary || kind == Kind::kUndefined; }
};

struct Binding {
  std::vector<Refusal> refusals;
  // For each of the file's versions that the system has to have, the ABIs that lack it.
  std::map<size_t, AbiSet> system_versions;
};

// Returns a result for each file of the survey.
std::vector<Binding> Bind(const Survey& survey, const Limits& limits);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_BINDING_H_
