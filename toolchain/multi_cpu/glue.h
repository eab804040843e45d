// Writes the assembly and the linker script that hold the variants together.

#ifndef MARCHKIT_TOOLCHAIN_MULTI_CPU_GLUE_H_
#define MARCHKIT_TOOLCHAIN_MULTI_CPU_GLUE_H_

#include <string>
#include <vector>

#include "toolchain/multi_cpu/entry_points.h"
#include "toolchain/multi_cpu/request.h"
#include "toolchain/multi_cpu/sharing.h"

namespace marchkit::multi_cpu {

// Returns a symbol's name in a variant: "Blur.skylake_avx512". Demanglers show
// such a suffix as a clone's.
std::string Suffixed(const std::string& name, const Variant& variant);

// The features that the variant's flags enable.
Features FeaturesOf(const Variant& variant);

// Whether the variant's calls of malloc must go to kAlignedMalloc. eigen_abi.h has the reason.
bool NeedsAlignedMalloc(const std::vector<Variant>& variants, const Variant& variant);
inline constexpr char kAlignedMalloc[] = "marchkit_aligned_malloc";

// The entry points, their table for toolchain/runtime/dispatch.c, and the auditor's notes.
std::string Assembly(const Table& table, const std::vector<Variant>& variants,
                     const std::vector<EntryPoint>& entry_points);

// Gathers each variant's code in one range, and takes its initialisers away from
// the loader. The variant's object file must be named <cpu>.private.o.
std::string LinkerScript(const std::vector<Variant>& variants);

}  // namespace marchkit::multi_cpu

#endif  // MARCHKIT_TOOLCHAIN_MULTI_CPU_GLUE_H_
