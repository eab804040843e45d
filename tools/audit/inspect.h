// Gathers the facts of one ELF file or archive from its bytes. It runs nothing.

#ifndef MARCHKIT_TOOLS_AUDIT_INSPECT_H_
#define MARCHKIT_TOOLS_AUDIT_INSPECT_H_

#include <functional>
#include <string>
#include <vector>

#include "toolchain/support/elf/archive.h"
#include "toolchain/support/status.h"
#include "tools/audit/code/scan.h"
#include "tools/audit/facts.h"

namespace marchkit::audit {

// How much of the slow work to do.
struct Scope {
  bool instructions = true;
  WantsKernel wants_kernel;  // May be called from several threads at once.
  // Whether the host supplies a library, so that a copy that is merely nearby does not matter.
  std::function<bool(const std::string& name)> is_provided;
};

// Takes an ELF file or a whole archive. For anything else the result is NotFound or Unimplemented,
// and says what it is instead.
StatusOr<Facts> InspectBytes(Bytes bytes, const Scope& scope, const Progress& progress = {});

StatusOr<Facts> InspectElf(Bytes bytes, const Scope& scope = {}, const Progress& progress = {});

// The result is NotFound if no member is an ELF file.
StatusOr<Facts> InspectMembers(const std::vector<Member>& members, const Scope& scope = {},
                               const Progress& progress = {});

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_INSPECT_H_
