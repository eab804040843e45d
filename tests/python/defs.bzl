"""Runs a file of unittest's against the installed wheel."""

load("//tests/support:defs.bzl", "DOWNLOAD_VARIABLES")

visibility("private")

def python_test(name, lock = "python", data = [], extension = None, size = "small"):
    """A test made of <name>.py.

    Args:
      name: The test's name.
      lock: The name of the lock in third_party/conda that has its Python.
      data: Further run-time files.
      extension: A shared library to run in place of the wheel's.
      size: As in sh_test.
    """
    files = [
        "//third_party:conda/%s.lock" % lock,
        "//python:ml_wheel",
        name + ".py",
    ] + ([extension] if extension else [])
    installer = ["conda_scripts", "conda/python.lock"]
    native.sh_test(
        name = name,
        size = size,
        srcs = ["run.sh"],
        args = ["$(rootpath %s)" % file for file in files],
        data = depset(files + data + ["//third_party:" + file for file in installer]).to_list(),
        env_inherit = DOWNLOAD_VARIABLES,
        # It installs into the user's cache.
        tags = ["manual", "no-remote-exec", "no-sandbox"],
    )
