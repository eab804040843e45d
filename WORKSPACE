workspace(name = "marchkit")

load("//:repositories.bzl", "marchkit_repositories")

marchkit_repositories()

register_toolchains("//toolchain:all")
