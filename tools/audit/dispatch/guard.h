// The evidence that code runs only on a CPU that has what it needs.

#ifndef MARCHKIT_TOOLS_AUDIT_DISPATCH_GUARD_H_
#define MARCHKIT_TOOLS_AUDIT_DISPATCH_GUARD_H_

#include <cstdint>

namespace marchkit::audit {

enum class Guard : uint8_t {
  kNone,
  kBranch,     // A branch on CPUID, or on a word that is derived from it, leads to the code.
  kIfunc,      // An IFUNC's resolver chooses it.
  kPointer,    // Code that checks the CPU takes its address, or that of a table that holds it.
  kCaller,     // It is exported, and its name or its arguments say that only wide code calls it.
  kUnreached,  // Nothing refers to it.
};

inline const char* NameOf(Guard guard) {
  constexpr const char* kNames[] = {"none", "branch", "ifunc", "pointer", "caller", "unreached"};
  return kNames[static_cast<int>(guard)];
}

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_DISPATCH_GUARD_H_
