"""examples/finetune under torchrun, whose losses have to follow Gloo's."""

import os
import re
import subprocess
import sys
import unittest

import numpy as np
from huggingface_hub import snapshot_download


def losses(backend):
    # torchrun listens on every interface, so it gets a network of its own.
    command = ["tests/core/collective/two_machines.sh", sys.executable, "-m"]
    command += ["torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1"]
    command += ["examples/finetune/finetune.py", f"--backend={backend}"]
    variables = os.environ | {"GLOO_SOCKET_IFNAME": "lo", "HF_HUB_OFFLINE": "1"}
    output = subprocess.check_output(command, env=variables, text=True)
    print(backend, output, sep="\n")
    return np.array(re.findall(r"loss (\S+)", output), float)


class FinetuneTest(unittest.TestCase):
    def test_the_loss_falls_as_with_gloo(self):
        snapshot_download(
            "distilbert/distilgpt2", allow_patterns=["*.json", "*.txt", "*.safetensors"]
        )
        ours = losses("marchkit")
        np.testing.assert_allclose(ours, losses("gloo"), rtol=1e-4)
        self.assertLess(ours[-1], ours[0] - 0.2)


if __name__ == "__main__":
    unittest.main()
