// Takes any bytes through every reader, the verdict and both reports.

#include <cstddef>
#include <cstdint>
#include <sstream>

#include "tools/audit/elf/archive.h"
#include "tools/audit/elf/eh_frame.h"
#include "tools/audit/inspect.h"
#include "tools/audit/report.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace audit = marchkit::audit;
  const audit::Bytes bytes(reinterpret_cast<const char*>(data), size);
  audit::ParseEhFrame(bytes, 0x1000);

  absl::StatusOr<audit::Facts> facts;
  if (audit::IsElf(bytes)) {
    facts = audit::InspectElf(bytes);
  } else if (audit::IsArchive(bytes)) {
    if (const auto members = audit::ParseArchive(bytes); members.ok()) {
      facts = audit::InspectMembers(*members);
    }
  }
  if (!facts.ok()) return 0;

  audit::Survey survey;
  survey.files.push_back(*std::move(facts));
  const audit::Limits limits = {audit::CpuLimit{"x86-64", {}}, &audit::Abis()[0], {"*main*"}};
  const audit::Verdict verdict = audit::Judge(survey, limits);
  std::ostringstream out;
  audit::WriteText(survey, limits, verdict, {}, out);
  if (out.str().find('\033') != std::string::npos) __builtin_trap();
  audit::WriteJson(survey, limits, verdict, out);
  return 0;
}
