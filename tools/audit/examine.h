// Gathers the facts of a file's code.

#ifndef MARCHKIT_TOOLS_AUDIT_EXAMINE_H_
#define MARCHKIT_TOOLS_AUDIT_EXAMINE_H_

#include "toolchain/support/elf/dynamic.h"
#include "toolchain/support/elf/file.h"
#include "toolchain/support/elf/notes.h"
#include "tools/audit/code/functions.h"
#include "tools/audit/code/scan.h"
#include "tools/audit/code/startup.h"
#include "tools/audit/facts.h"

namespace marchkit::audit {

Code ExamineCode(const ElfFile& file, const Dynamic& dynamic, const Notes& notes,
                 const CodeMap& map, const Startup& startup, const Progress& progress);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_EXAMINE_H_
