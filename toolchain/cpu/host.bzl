"""The architecture of the machine that builds. Repository rules ask host_of in architectures.bzl instead."""

load("@marchkit_choices//:choices.bzl", "HOST_NAME")
load(":architectures.bzl", "ARCHITECTURES")

visibility("//...")

# Where Clang and the other tools run. A build that names no CPU is for its baseline.
HOST = ARCHITECTURES[HOST_NAME]
