// Writes a verdict for people, or as JSON. docs/audit.md describes both.

#ifndef MARCHKIT_TOOLS_AUDIT_REPORT_H_
#define MARCHKIT_TOOLS_AUDIT_REPORT_H_

#include <ostream>

#include "tools/audit/facts.h"
#include "tools/audit/limits.h"
#include "tools/audit/verdict.h"

namespace marchkit::audit {

struct TextStyle {
  bool all = false;  // Whether long lists are left whole.
  bool colour = false;
};

void WriteText(const Survey& survey, const Limits& limits, const Verdict& verdict, TextStyle style,
               std::ostream& out);

void WriteJson(const Survey& survey, const Limits& limits, const Verdict& verdict,
               std::ostream& out);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_REPORT_H_
