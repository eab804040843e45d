// The generated tables, which tools/dev/abi_tables.py writes. Each file starts with its format.

#ifndef MARCHKIT_TOOLS_AUDIT_SYSTEM_TABLES_H_
#define MARCHKIT_TOOLS_AUDIT_SYSTEM_TABLES_H_

#include <string_view>
#include <vector>

#include "tools/audit/system/platforms.h"

namespace marchkit::audit {

// A line that starts with "=", and the words on the lines after it.
struct Group {
  std::vector<std::string_view> key;
  std::vector<std::string_view> words;

  int Number(size_t field) const;
};

std::vector<Group> PolicyTable();

// Empty for a platform that has no table of its own.
std::vector<Group> SymbolTable(const Platform& platform);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_SYSTEM_TABLES_H_
