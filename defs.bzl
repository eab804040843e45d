"""marchkit's rules. Plain cc_library, cc_binary and cc_test need none of them."""

load("//tools/audit:portability_test.bzl", _portability_test = "portability_test")

portability_test = _portability_test
