"""marchkit's set-up for a WORKSPACE file. docs/bazel.md has an example."""

load("//third_party:needs_rules.bzl", "needs_rules")
load("//third_party:sources.bzl", "rule_repositories", "source_repositories")
load("//toolchain/repositories:repositories.bzl", "toolchain_repositories")
load("//tools:repositories.bzl", "tool_repositories")

def marchkit_repositories(llvm_lock = None):
    """Defines what marchkit depends on. Each repository is fetched only when a build needs it.

    Args:
      llvm_lock: The label of the lock of an LLVM release other than the default.
    """
    if needs_rules(native.bazel_version, with_bzlmod = str(Label(":all")).startswith("@@")):
        rule_repositories()
    source_repositories()
    toolchain_repositories(llvm_lock)
    tool_repositories()
