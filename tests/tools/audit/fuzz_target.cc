// Takes any bytes through every reader, the verdict and both reports.

#include <cstddef>
#include <cstdint>
#include <sstream>

#include "toolchain/support/elf/archive.h"
#include "toolchain/support/elf/eh_frame.h"
#include "tools/audit/inspect.h"
#include "tools/audit/report.h"
#include "tools/audit/survey.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace audit = marchkit::audit;
  const marchkit::Bytes bytes(reinterpret_cast<const char*>(data), size);
  marchkit::ParseEhFrame(bytes, 0x1000);

  audit::Limits limits;
  limits.cpu = {"x86-64", {}, marchkit::audit::Architectures().data()};
  limits.abis = {audit::Abis().data()};
  limits.allow = {"*main*"};
  if (!audit::ParseGpus("sm_75,sm_103,gfx90a,gfx942:xnack-", limits.gpus).ok()) __builtin_trap();
  const audit::Scope scope = audit::ScopeOf(limits);

  const char* name = bytes.starts_with("PK") ? "a-1-py3-none-manylinux_2_28_x86_64.whl" : "a";
  const audit::Survey survey = audit::SurveyBytes(name, bytes, scope);
  if (marchkit::IsThinArchive(bytes)) (void)marchkit::ParseArchive(bytes);
  if (survey.files.empty()) return 0;

  const audit::Verdict verdict = audit::Judge(survey, limits);
  std::ostringstream out;
  audit::WriteText(survey, limits, verdict, {}, out);
  if (out.str().find('\033') != std::string::npos) __builtin_trap();
  audit::WriteJson(survey, limits, verdict, out);
  return 0;
}
