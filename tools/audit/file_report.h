// The text report's section on one file.

#ifndef MARCHKIT_TOOLS_AUDIT_FILE_REPORT_H_
#define MARCHKIT_TOOLS_AUDIT_FILE_REPORT_H_

#include <ostream>

#include "tools/audit/limits.h"
#include "tools/audit/text_format.h"
#include "tools/audit/verdict.h"

namespace marchkit::audit {

void WriteFileReport(const FileVerdict& file, const Limits& limits, TextFormat& text,
                     std::ostream& out);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_FILE_REPORT_H_
