"""Holds the auditor's verdicts on real wheels to auditwheel's, for each policy and for the tags."""

import logging
import os
import unittest
from concurrent.futures import ProcessPoolExecutor
from unittest import mock

import corpus
from auditor import Tally, audit
from auditwheel.libc import Libc, LibcVersion
from auditwheel.wheel_abi import analyze_wheel_abi, get_wheel_elfdata
from auditwheel.wheeltools import get_wheel_architecture
from support import SCRATCH, on_all_cores

ALIASES = {
    "manylinux1": "manylinux_2_5",
    "manylinux2010": "manylinux_2_12",
    "manylinux2014": "manylinux_2_17",
}

# Why the auditor may fail a wheel that auditwheel passes.
EXPLANATIONS = {
    "musl 1.1 does not apply packed relocations, and auditwheel does not look for them": (
        lambda refusal, abis: refusal["subject"] == "DT_RELR" and abis == ["musllinux_1_1"]
    ),
}


def architecture(name):
    return get_wheel_architecture(name).value


def tagged_policies(name):
    tags = name.removesuffix(".whl").rpartition("-")[2].split(".")
    policies = [tag.removesuffix(f"_{architecture(name)}") for tag in tags]
    return [ALIASES.get(policy, policy) for policy in policies]


def ask_auditwheel(wheel):
    """Returns auditwheel's objections under each policy for the C libraries that the tags name."""
    logging.disable(logging.WARNING)
    runs = [(Libc.GLIBC, None)] if "manylinux" in wheel.name else []
    runs += [(Libc.MUSL, LibcVersion(1, minor)) for minor in (1, 2) if "musllinux" in wheel.name]
    verdicts = {}
    for libc, version in runs:
        get_wheel_elfdata.cache_clear()
        # auditwheel knows only the policy of the musl that it finds installed.
        with mock.patch.object(Libc, "get_current_version", return_value=version):
            info = analyze_wheel_abi(
                libc,
                get_wheel_architecture(wheel.name),
                wheel,
                frozenset(),
                disable_isa_ext_check=False,
                allow_graft=False,
                args_ldpaths="",  # It is not to look at this host's libraries.
            )
        best = info.overall_policy
        for policy in info.policies:
            if policy != info.policies.linux:
                name = policy.name.removesuffix(f"_{architecture(wheel.name)}")
                verdicts[name] = [f"auditwheel gives it {best.name}"] if policy > best else []
    return verdicts


def retagged(wheel, policy):
    """Returns a link to a wheel under another platform tag."""
    link = SCRATCH / wheel.name
    link /= f"{wheel.name.rpartition('-')[0]}-{policy}_{architecture(wheel.name)}.whl"
    link.parent.mkdir(exist_ok=True)
    link.symlink_to(wheel)
    return link


class Wheels(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.wheels = {name: folder / name for name, folder in corpus.wheels().items()}
        # auditwheel changes the working folder, so it cannot run in threads.
        with ProcessPoolExecutor() as pool:
            verdicts = pool.map(ask_auditwheel, cls.wheels.values())
            cls.theirs = dict(zip(cls.wheels, verdicts, strict=True))
        print(f"{len(cls.wheels)} wheels", flush=True)

    def compare(self, title, judge, passes, failures):
        """`judge` takes a wheel's name, and returns pairs of some policies and the report."""
        tally = Tally(EXPLANATIONS)
        for name, results in on_all_cores(judge, self.wheels).items():
            for policies, report in results:
                objections = [why for policy in policies for why in self.theirs[name][policy]]
                tally.add(f"{name} as {policies[0]}", policies, report, objections)
        tally.show(title)
        if tally.faults:
            self.fail("\n".join(["", *tally.faults]))
        if not os.environ.get("TESTBRIDGE_TEST_ONLY"):
            self.assertGreaterEqual(tally.counts["both pass"], passes)
            self.assertGreaterEqual(tally.counts["both fail"], failures)

    def test_each_policy(self):
        def judge(name):
            # A wheel is held to its tags as well as to --abi, and this tag promises nothing.
            wheel = retagged(self.wheels[name], "linux")
            return [([policy], audit(wheel, f"--abi={policy}")) for policy in self.theirs[name]]

        self.compare("--abi=POLICY", judge, passes=300, failures=70)

    def test_own_tags(self):
        def judge(name):
            return [(tagged_policies(name), audit(self.wheels[name]))]

        self.compare("Their own tags", judge, passes=25, failures=2)

    def test_each_tag(self):
        def judge(name):
            wheel = self.wheels[name]
            return [([policy], audit(retagged(wheel, policy))) for policy in self.theirs[name]]

        self.compare("Each policy as the tag", judge, passes=300, failures=70)


if __name__ == "__main__":
    unittest.main()
