// The text report's PASS or FAIL for each limit on systems and CPUs, and what to do about a FAIL.

#ifndef MARCHKIT_TOOLS_AUDIT_OUTCOMES_H_
#define MARCHKIT_TOOLS_AUDIT_OUTCOMES_H_

#include <ostream>

#include "tools/audit/facts.h"
#include "tools/audit/limits.h"
#include "tools/audit/text_format.h"
#include "tools/audit/verdict.h"

namespace marchkit::audit {

void WriteOutcomes(const Survey& survey, const Limits& limits, const Verdict& verdict,
                   TextFormat& text, std::ostream& out);

void WriteAdvice(const Limits& limits, const Verdict& verdict, TextFormat& text, std::ostream& out);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_OUTCOMES_H_
