"""Runs a file of unittest's where the marchkit wheel is installed."""

load("//tests/support:defs.bzl", "DOWNLOAD_VARIABLES", "NEEDS_BASELINE_CONFIG", "NEEDS_QEMU")

visibility("private")

def pip_test(name, data = [], size = "medium"):
    """A test made of <name>.py.

    Args:
      name: The test's name.
      data: Further run-time files.
      size: As in sh_test.
    """
    native.sh_test(
        name = name,
        size = size,
        srcs = ["run.sh"],
        args = ["$(rootpath //python:wheel)", "$(rootpath %s.py)" % name],
        data = data + [
            name + ".py",
            "requirements.lock",
            "support.py",
            "//python:wheel",
            "//third_party:conda/build_systems.lock",
            "//third_party:conda_scripts",
        ],
        env_inherit = DOWNLOAD_VARIABLES + ["MARCHKIT_DEBIAN_MIRROR", "PIP_CERT", "PIP_INDEX_URL"],
        # It installs into the user's cache.
        tags = ["manual", "no-remote-exec", "no-sandbox"],
        target_compatible_with = NEEDS_QEMU + NEEDS_BASELINE_CONFIG,
    )
