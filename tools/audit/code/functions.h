// Divides a file's code into functions.
//
// Code sections also hold data, which would decode to instructions that never
// run. So the bounds come from symbols and unwinding information. What lies
// between them is divided too if all of it reads as code.

#ifndef MARCHKIT_TOOLS_AUDIT_CODE_FUNCTIONS_H_
#define MARCHKIT_TOOLS_AUDIT_CODE_FUNCTIONS_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "toolchain/support/elf/dynamic.h"
#include "toolchain/support/elf/file.h"
#include "toolchain/support/status.h"

namespace marchkit::audit {

enum class Bounds : uint8_t {
  kStated,   // By a symbol or by unwinding information.
  kGuessed,  // It reads as code.
  kUnknown,  // It does not. Only what other code leads to is code.
};

struct Function {
  std::string_view name;  // Empty if no symbol names it.
  uint64_t address = 0;
  Bytes code;
  Bounds bounds = Bounds::kStated;
  // The address of its table of exception handlers, or 0. In an object, 1 says that it may have
  // one.
  uint64_t handlers = 0;

  bool Holds(uint64_t place) const { return place - address < code.size(); }
};

struct CodeMap {
  std::vector<Function> functions;  // In order of address; they do not overlap.
  uint64_t total_bytes = 0;

  // Returns the function that holds an address, or null.
  const Function* Find(uint64_t address) const;
};

StatusOr<CodeMap> MapCode(const ElfFile& file, const Dynamic& dynamic);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_CODE_FUNCTIONS_H_
