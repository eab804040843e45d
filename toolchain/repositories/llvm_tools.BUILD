package(default_visibility = ["//visibility:public"])

exports_files(glob(["bin/*"]))

filegroup(
    name = "libraries",
    srcs = glob(
        ["lib/*.so*"],
        allow_empty = True,
    ),
)
