"""marchkit's set-up for a MODULE.bazel file. docs/bazel.md has an example."""

load("//third_party:sources.bzl", "source_repositories")
load("//toolchain/repositories:choices.bzl", "TAG_ATTRS", "clean_choices")
load("//toolchain/repositories:own_cpus.bzl", "cpu_tag", "tagged_cpus")
load("//toolchain/repositories:repositories.bzl", "toolchain_repositories")
load("//tools:repositories.bzl", "tool_repositories")

def _tags(module_ctx, name):
    # A build has one toolchain, so the choices are the root module's.
    tags = [tag for module in module_ctx.modules if module.is_root for tag in getattr(module.tags, name)]
    return [{key: getattr(tag, key) for key in TAG_ATTRS[name]} for tag in tags]

def _one_tag(module_ctx, name):
    tags = _tags(module_ctx, name)
    if len(tags) > 1:
        fail("marchkit.%s() is given %d times. Keep one." % (name, len(tags)))
    return tags[0] if tags else {}

def _marchkit_impl(module_ctx):
    source_repositories()
    choices = clean_choices(
        llvm = _one_tag(module_ctx, "llvm"),
        sysroots = _tags(module_ctx, "sysroot"),
        defaults = _one_tag(module_ctx, "defaults"),
        features = _tags(module_ctx, "feature"),
    )
    toolchain_repositories(choices, tagged_cpus(module_ctx.modules))
    tool_repositories()
    return module_ctx.extension_metadata(reproducible = True)

marchkit = module_extension(
    implementation = _marchkit_impl,
    tag_classes = {name: tag_class(attrs = attrs) for name, attrs in TAG_ATTRS.items()} | {"cpu": cpu_tag},
)
