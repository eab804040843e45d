// What a symbol's name says of it, where there is no code to go by.

#ifndef MARCHKIT_TOOLS_AUDIT_DISPATCH_NAMES_H_
#define MARCHKIT_TOOLS_AUDIT_DISPATCH_NAMES_H_

#include <string_view>

namespace marchkit::audit {

// Such as avx2_sum or sgemm_kernel_HASWELL.
bool StatesInstructionSet(std::string_view name);

// Such as __cpu_model or SDL_HasAVX2: a function or variable that tells what the CPU has.
bool TellsOfCpu(std::string_view name);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_DISPATCH_NAMES_H_
