// The CPU detector.
//
//   marchkit_cpu cpu = marchkit_cpu_detect(marchkit_this_cpu(), MARCHKIT_ALL_FEATURES);
//   if (cpu.usable & MARCHKIT_FEATURE(AVX2)) ...
//
// The functions are static, so that code linked into users' programs adds no
// symbol that could clash with theirs. They need no initialisation, and of libc only getauxval on
// Arm.
//
// This is the one place where the run-time code chooses an architecture's folder. That folder
// supplies marchkit_this_cpu, marchkit_cpu_detect, marchkit_cpu_brand, marchkit_system_call, and
// MARCHKIT_CPU_EXAMPLES for messages.

#ifndef MARCHKIT_TOOLCHAIN_RUNTIME_CPU_DETECT_H_
#define MARCHKIT_TOOLCHAIN_RUNTIME_CPU_DETECT_H_

#include "toolchain/runtime/cpu_features.h"  // IWYU pragma: export

#ifdef __x86_64__
#include "toolchain/runtime/x86_64/cpuid.h"        // IWYU pragma: export
#include "toolchain/runtime/x86_64/system_call.h"  // IWYU pragma: export
#elif defined __aarch64__
#include "toolchain/runtime/aarch64/hwcap.h"        // IWYU pragma: export
#include "toolchain/runtime/aarch64/system_call.h"  // IWYU pragma: export
#else
#error "Add this architecture's detector."
#endif

#endif  // MARCHKIT_TOOLCHAIN_RUNTIME_CPU_DETECT_H_
