"""Brings set-up's refusals of a CPU's definition within reach of refusal_test."""

load("//toolchain/repositories:own_cpus.bzl", "own_cpus_problem")

visibility("private")

def _definitions_impl(ctx):
    problem = own_cpus_problem(ctx.attr.cpus.items())
    if problem:
        fail(problem)

definitions = rule(implementation = _definitions_impl, attrs = {"cpus": attr.string_list_dict()})
