// Inspects files, folders and packages, and the libraries that are shipped beside them.

#ifndef MARCHKIT_TOOLS_AUDIT_SURVEY_H_
#define MARCHKIT_TOOLS_AUDIT_SURVEY_H_

#include <functional>
#include <string>
#include <vector>

#include "tools/audit/facts.h"
#include "tools/audit/inspect.h"

namespace marchkit::audit {

// Is told the file at hand, and the share of it that is done.
using SurveyProgress = std::function<void(const std::string& path, double share)>;

// Inspects each file once, however many paths lead to it.
Survey SurveyPaths(const std::vector<std::string>& paths, const Scope& scope,
                   const SurveyProgress& progress);

// The same for one file or package that is in memory. Nothing is looked for on the disk.
Survey SurveyBytes(const std::string& path, Bytes bytes, const Scope& scope);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_SURVEY_H_
