"""Tests which versions of Bazel get the pinned rules in a WORKSPACE."""

load("//third_party:needs_rules.bzl", "needs_rules")

visibility("private")

_CASES = {"": False, "7.7.1": True, "7.7.1- (@non-git)": True, "8.0.0": False, "8.7.0- (@non-git)": False}

def _needs_rules_test_impl(_ctx):
    wrong = [version for version, answer in _CASES.items() if needs_rules(version) != answer]
    return [AnalysisTestResultInfo(success = not wrong, message = "These cases fail: %s" % wrong)]

needs_rules_test = rule(implementation = _needs_rules_test_impl, analysis_test = True)
