"""Runs a file of unittest's against the installed wheel."""

load("//tests/support:defs.bzl", "DOWNLOAD_VARIABLES")

visibility("private")

# Those of pip, and of the model hub's client.
_CLIENTS_VARIABLES = ["PIP_CERT", "PIP_INDEX_URL", "SSL_CERT_FILE", "HF_ENDPOINT", "HF_HOME", "HF_HUB_DISABLE_XET"]

def python_test(name, main = None, lock = "python", data = [], extension = None, isolated = False, size = "small"):
    """A test made of a Python file.

    Args:
      name: The test's name.
      main: The file. By default <name>.py.
      lock: The name of a lock in third_party/conda, or a file of pip's requirements in this package.
      data: Further run-time files.
      extension: A shared library to run in place of the wheel's.
      isolated: Whether it runs under two_machines.sh.
      size: As in sh_test.
    """
    files = [
        lock if lock.endswith(".lock") else "//third_party:conda/%s.lock" % lock,
        "//python:ml_wheel",
        main or name + ".py",
    ] + ([extension] if extension else [])
    installer = ["conda_scripts", "conda/python.lock"]
    isolator = "//tests/core/collective:two_machines.sh"
    native.sh_test(
        name = name,
        size = size,
        srcs = ["run.sh"],
        args = ["$(rootpath %s)" % file for file in files],
        data = depset(files + data + [isolator] + ["//third_party:" + file for file in installer]).to_list(),
        env = {"ISOLATE": "$(rootpath %s)" % isolator} if isolated else {},
        env_inherit = DOWNLOAD_VARIABLES + _CLIENTS_VARIABLES,
        # It installs into the user's cache.
        tags = ["manual", "no-remote-exec", "no-sandbox"],
    )
