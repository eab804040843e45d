"""marchkit's rules. Plain cc_library, cc_binary and cc_test need none of them."""

load("//toolchain/multi_cpu:cc_multi_cpu_library.bzl", _cc_multi_cpu_library = "cc_multi_cpu_library")
load("//toolchain/plugin:cc_portable_shared_library.bzl", _cc_portable_shared_library = "cc_portable_shared_library")
load("//tools/audit:portability_test.bzl", _portability_test = "portability_test")

cc_multi_cpu_library = _cc_multi_cpu_library
cc_portable_shared_library = _cc_portable_shared_library
portability_test = _portability_test
