"""The repositories of the toolchain."""

load("//third_party:conda_files.bzl", "conda_files")
load("//toolchain/sysroot:table.bzl", "BASELINE_GLIBC", "SYSTEMS")
load(":choices.bzl", "choices_repository")
load(":gpu.bzl", "cuda_repository", "hip_repository")
load(":llvm.bzl", "llvm_repository", "llvm_tools_repository")
load(":own_cpus.bzl", "clean_own_cpus", "own_cpus_repository")
load(":probed_cpu.bzl", "probed_cpu")
load(":sysroot.bzl", "sysroot_repository")

visibility("//")

def _lock(name):
    return Label("//third_party:conda/%s.lock" % name)

def _llvm_repositories(choice):
    origin = {key: value for key, value in choice.items() if key != "tools_lock"} or {"lock": _lock("llvm21")}
    llvm_repository(name = "marchkit_llvm", **origin)

    # Each of marchkit's locks of LLVM has its tools beside it.
    lock = Label(origin["lock"]) if "lock" in origin else None
    included = [_lock(name + "_tools") for name in ["llvm21", "llvm22"] if lock == _lock(name)]
    llvm_tools_repository(name = "marchkit_llvm_tools", lock = choice.get("tools_lock", (included or [None])[0]))

def _sysroot_repositories(own):
    sysroots = {
        name: {"architecture": system.architecture.name, "glibc": system.glibc, "lock": _lock("sysroot-" + name)}
        for name, system in SYSTEMS.items()
    }
    for sysroot in own:
        lock = _lock("sysroot-%s-%s" % (sysroot["architecture"], BASELINE_GLIBC))
        sysroots["{architecture}-{glibc}".format(**sysroot)] = sysroot | {"lock": lock}
    for name, sysroot in sysroots.items():
        sysroot_repository(name = "marchkit_sysroot_" + name, **sysroot)

def toolchain_repositories(choices, cpus):
    """Defines the repositories. Each is fetched only when a build needs it.

    Args:
      choices: The result of clean_choices.
      cpus: The project's own CPUs, as pairs of a name and its flags.
    """
    cpus = clean_own_cpus(cpus)
    choices_repository(name = "marchkit_choices", choices = choices, cpus = cpus)
    own_cpus_repository(name = "marchkit_cpus", cpus = cpus)
    _llvm_repositories(choices.llvm)
    _sysroot_repositories(choices.sysroots)

    # GCC 4.8.5's libraries, as on the oldest systems.
    conda_files(
        name = "marchkit_old_runtime",
        lock = _lock("old_runtime"),
        files = ["lib/libgcc_s.so.1", "lib/libstdc++.so.6"],
    )
    cuda_repository(name = "marchkit_cuda", lock = _lock("cuda"))

    # conda-forge has HIP's runtime, but not its headers.
    hip_repository(
        name = "marchkit_hip",
        lock = _lock("hip"),
        debian_suite = "forky",
        debian_file = "libamdhip64-dev_6.4.3-5_amd64.deb",
        debian_sha256 = "f2a3a542d41883f87a45e2d0554c1c84ccf350c836b9e8b35473dadbc34ced5e",
        debian_member = "usr",
    )
    probed_cpu(name = "marchkit_env_cpu", origin = "env")
    probed_cpu(name = "marchkit_native_cpu", origin = "native")
