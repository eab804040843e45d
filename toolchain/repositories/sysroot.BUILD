package(default_visibility = ["//visibility:public"])

filegroup(
    name = "headers",
    srcs = glob([
        "usr/include/**",
        "{gcc}/include/**",
    ]) + [":gcc_marker"],
)

filegroup(
    name = "link_files",
    srcs = glob([
        "lib64/*",
        "usr/lib64/*",
        "{gcc}/*",
    ]),
)

# Clang recognises GCC's folder by this file, even when it only compiles.
filegroup(
    name = "gcc_marker",
    srcs = ["{gcc}/crtbegin.o"],
)

# The loader and the libraries that a program finds on the oldest systems.
filegroup(
    name = "runtime",
    srcs = glob(["lib64/*"]),
)
