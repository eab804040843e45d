workspace(name = "marchkit")

load("//third_party:sources.bzl", "source_repositories")

source_repositories()

load("//toolchain/repositories:repositories.bzl", "toolchain_repositories")

toolchain_repositories()

register_toolchains("//toolchain:clang")

load("//tools:repositories.bzl", "tool_repositories")

tool_repositories()
