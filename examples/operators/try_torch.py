"""Usage: python try_torch.py bazel-bin/libtorch_operator.so"""

import sys

import torch

torch.ops.load_library(sys.argv[1])
x = torch.randn(100, 7).T
assert torch.equal(torch.ops.example.softsign(x), torch.nn.functional.softsign(x))
try:
    torch.ops.example.softsign(x.double())
except RuntimeError as error:
    print(f"The same as PyTorch's own, and for float64: {str(error).splitlines()[0]}")
