"""Sums f16 gradients of PyTorch's with the extension, in one process and with no copy.

tools/bazel build //examples/python
PYTHONPATH=bazel-bin/examples/python python examples/python/with_torch.py
"""

import gradients
import torch


def main() -> None:
    torch.manual_seed(0)
    model = torch.nn.Linear(300, 100)
    batches = []
    for _ in range(8):
        model.zero_grad()
        model(torch.randn(16, 300)).square().mean().backward()
        batches.append(model.weight.grad.half())

    total = torch.empty_like(batches[0])
    gradients.sum(total.numpy(), *(batch.numpy() for batch in batches))

    expected = sum((batch.float() for batch in batches), torch.zeros(total.shape)).half()
    torch.testing.assert_close(total, expected, rtol=0, atol=0)
    print(f"The {gradients.cpu()} variant summed 8 gradients, and PyTorch agrees to the bit.")


if __name__ == "__main__":
    main()
