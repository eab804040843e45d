"""Fine-tunes Hugging Face's DistilGPT2 on Python's own reference manual, with data parallelism.

    pip install torch transformers marchkit_ml-*.whl
    torchrun --standalone --nproc-per-node=2 finetune.py --backend=marchkit

With --backend=gloo the losses are the same, and nothing else in this file changes.
"""

import argparse
import time
from pydoc_data.topics import topics

import marchkit_ml.torch  # noqa: F401
import torch
import torch.distributed as dist
from transformers import AutoModelForCausalLM, AutoTokenizer

MODEL = "distilbert/distilgpt2"
LENGTH = 64


def evaluate(model: torch.nn.Module, passages: torch.Tensor) -> None:
    """One batch's loss says more about the batch than about the model, so this uses fixed ones."""
    if dist.get_rank() == 0:
        with torch.no_grad():
            print(f"held-out loss {model.eval()(passages, labels=passages).loss:.6f}")
    model.train()


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--backend", default="marchkit")
    parser.add_argument("--steps", type=int, default=20)
    options = parser.parse_args()

    dist.init_process_group(options.backend)
    rank, ranks = dist.get_rank(), dist.get_world_size()
    torch.manual_seed(rank)
    text = " ".join(" ".join(topics.values()).split())
    tokens = AutoTokenizer.from_pretrained(MODEL)(text, return_tensors="pt", verbose=False)
    passages = tokens.input_ids[0].unfold(0, LENGTH, LENGTH)
    is_held_out = torch.arange(len(passages)) % 100 == 0
    held_out, passages = passages[is_held_out], passages[~is_held_out][rank::ranks]
    model = AutoModelForCausalLM.from_pretrained(MODEL)
    parallel = torch.nn.parallel.DistributedDataParallel(model, gradient_as_bucket_view=True)
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-4, fused=True)

    evaluate(model, held_out)
    for step in range(options.steps):
        start = time.perf_counter()
        batch = passages[torch.randint(len(passages), (2,))]
        optimizer.zero_grad()
        loss = parallel(batch, labels=batch).loss
        loss.backward()
        optimizer.step()
        total = loss.detach()
        dist.all_reduce(total)
        if rank == 0:
            print(f"step {step}: loss {total / ranks:.6f} in {time.perf_counter() - start:.2f} s")
    evaluate(model, held_out)
    dist.destroy_process_group()


if __name__ == "__main__":
    main()
