// The architecture's floating-point control register. Not part of the public interface.

#ifndef MARCHKIT_CORE_DENORMALS_CONTROL_H_
#define MARCHKIT_CORE_DENORMALS_CONTROL_H_

#ifdef __aarch64__
#include "core/denormals/fpcr.h"  // IWYU pragma: export
#else
#include "core/denormals/mxcsr.h"  // IWYU pragma: export
#endif

#endif  // MARCHKIT_CORE_DENORMALS_CONTROL_H_
