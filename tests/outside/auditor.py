"""Runs `marchkit audit`, and sorts its disagreements with an oracle."""

import json
import os
import subprocess
from collections import Counter


def audit(path, *options):
    """Returns the JSON report."""
    command = [os.environ["MARCHKIT"], "audit", "--json", "--skip-cpu", *options, path]
    result = subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)
    assert result.returncode in (0, 1), f"{command} gives {result.returncode}: {result.stderr}"
    report = json.loads(result.stdout)
    assert report["files"] and report["ok"] == (result.returncode == 0), command
    return report


class Tally:
    """Compares verdicts with an oracle's.

    `explanations` maps each reason for being stricter than the oracle to a function. That takes a
    refusal and the ABIs that the file was held to, and says whether the reason covers the refusal.
    """

    def __init__(self, explanations):
        self.explanations = explanations
        self.counts = Counter()
        self.reasons = Counter()
        self.faults = []

    def add(self, name, abis, report, objections):
        """`objections` is what the oracle has against the file, and is empty if it passes."""
        if report["ok"] and objections:
            self.counts["wrongly passed"] += 1
            self.faults.append(f"{name} passes, but: {'; '.join(objections[:3])}")
        elif report["ok"] or objections:
            self.counts["both pass" if report["ok"] else "both fail"] += 1
        else:
            self.counts["only the auditor fails"] += 1
            self._explain(name, abis, report)

    def _explain(self, name, abis, report):
        reasons, unexplained = set(), []
        for file in report["files"]:
            refusals = [refusal for refusal in file["refusals"] if refusal["fails"]]
            if not file["ok"] and not refusals:
                unexplained.append(f"{file['path']} has no refusal")
            for refusal in refusals:
                found = [why for why, covers in self.explanations.items() if covers(refusal, abis)]
                reasons.update(found[:1])
                if not found:
                    unexplained.append(f"{refusal['kind']} {refusal['subject']}")
        self.reasons.update(reasons)
        if unexplained or not reasons:
            self.faults.append(f"{name} fails unexplained: {', '.join(unexplained[:5])}")

    def show(self, title):
        print(f"{title}: {', '.join(f'{n} {what}' for what, n in sorted(self.counts.items()))}")
        for reason, count in self.reasons.most_common():
            print(f"  {count}: {reason}")
