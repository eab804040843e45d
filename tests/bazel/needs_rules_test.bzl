"""Tests which versions of Bazel get the pinned rules in a WORKSPACE."""

load("//third_party:needs_rules.bzl", "needs_rules")

visibility("private")

# A version, whether bzlmod is on too, and the answer.
_CASES = [
    ("7.7.1", False, True),
    ("7.7.1- (@non-git)", False, True),
    ("7.8.0rc1", True, True),
    ("8.0.0", False, False),
    ("8.7.0- (@non-git)", False, False),
    ("8.7.0", True, True),
    ("", False, False),
]

def _needs_rules_test_impl(_ctx):
    wrong = [case for case in _CASES if needs_rules(case[0], with_bzlmod = case[1]) != case[2]]
    return [AnalysisTestResultInfo(success = not wrong, message = "These cases fail: %s" % wrong)]

needs_rules_test = rule(implementation = _needs_rules_test_impl, analysis_test = True)
