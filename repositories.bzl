"""marchkit's set-up for a WORKSPACE file. docs/bazel.md has an example."""

load("//third_party:needs_rules.bzl", "needs_rules")
load("//third_party:sources.bzl", "rule_repositories", "source_repositories")
load("//toolchain/libraries:repository.bzl", _marchkit_libraries = "marchkit_libraries")
load("//toolchain/repositories:choices.bzl", "clean_choices")
load("//toolchain/repositories:repositories.bzl", "toolchain_repositories")
load("//tools:repositories.bzl", "tool_repositories")

marchkit_libraries = _marchkit_libraries

def marchkit_repositories(llvm_lock = None, llvm = {}, sysroots = [], defaults = {}, features = [], cpus = {}):
    """Defines what marchkit depends on. Each repository is fetched only when a build needs it.

    Args:
      llvm_lock: The label of the lock of an LLVM release other than the default.
      llvm: A dict of the attributes of the extension's tag of this name. docs/extending.md describes the tags.
      sysroots: A list of such dicts, for the tag `sysroot`.
      defaults: A dict, for the tag `defaults`.
      features: A list of dicts, for the tag `feature`.
      cpus: CPUs of your own: Clang's flags for each, by name.
    """
    if llvm_lock and llvm:
        fail("marchkit_repositories() has both `llvm_lock` and `llvm`. Give the lock as `llvm`'s `lock`.")
    if needs_rules(native.bazel_version):
        rule_repositories()
    source_repositories()
    toolchain_repositories(clean_choices(llvm or {"lock": llvm_lock}, sysroots, defaults, features), cpus.items())
    tool_repositories()
