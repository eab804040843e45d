load("@marchkit//toolchain/sysroot:info.bzl", "sysroot_info")

package(default_visibility = ["//visibility:public"])

sysroot_info(
    name = "sysroot",
    gcc = "{gcc}",
    system = "{system}",
)

# Clang recognises GCC's folder by crtbegin.o, even when it only compiles.
filegroup(
    name = "headers",
    srcs = glob([
        "usr/include/**",
        "usr/local/include/**",
        "{gcc}/include/**",
    ]) + ["{gcc}/crtbegin.o"],
)

filegroup(
    name = "polyfill_headers",
    srcs = glob(["polyfills/include/**"]),
)

# The loader and the libraries that a program finds on the oldest systems.
filegroup(
    name = "runtime",
    srcs = glob(["lib*/*"]),
)

filegroup(
    name = "link_files",
    srcs = glob([
        "polyfills/*",
        "usr/lib64/*",
        "{gcc}/*",
    ]) + [":runtime"],
)

filegroup(
    name = "cxx_archive",
    srcs = ["{gcc}/libstdc++.a"],
)

filegroup(
    name = "shared_cxx_runtime",
    srcs = glob(["shared/*"]),
)

filegroup(
    name = "exported",
    srcs = glob(["*/**"]),
)
