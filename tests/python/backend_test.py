"""The torch.distributed backend "marchkit", against a serial reference and against Gloo."""

import copy
import datetime
import itertools
import os
import signal
import time
import unittest
from unittest import mock

import device_test
import marchkit_ml
import ranks
import torch
import torch.distributed as dist
import torch.distributed._functional_collectives as functional
from device_test import assert_equal, random
from ranks import FOLDER, RANK, RANKS
from torch import nn
from torch.distributed.algorithms.ddp_comm_hooks import default_hooks, powerSGD_hook
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.fsdp import FullyShardedDataParallel, fully_shard


def initialise(backend="marchkit", seconds=200):
    torch.set_num_threads(1)
    timeout = datetime.timedelta(seconds=seconds)
    dist.init_process_group(backend, f"file://{FOLDER}/store", timeout, RANKS, RANK)


def inputs(shape, dtype):
    return [random(shape, dtype, rank) for rank in range(RANKS)]


def total(tensors):
    return sum(x if x.dtype == torch.float64 else x.float() for x in tensors)


def network():
    torch.manual_seed(0)
    return nn.Sequential(nn.Linear(20, 300), nn.Tanh(), nn.Linear(300, 300), nn.Linear(300, 3))


def train(model, batch_of):
    """Returns the output for one batch after some steps."""
    optimizer = torch.optim.SGD(model.parameters(), lr=0.05)
    for step in range(4):
        optimizer.zero_grad()
        model(batch_of(step)).square().mean().backward()
        optimizer.step()
    return model(torch.ones(1, 20))


def own_batch(step):
    return random((4 * RANKS, 20), torch.float32, step).chunk(RANKS)[RANK]


class Rank(device_test.Rank):
    """The hooks' checks, and the backend's."""

    @classmethod
    def setUpClass(cls):
        initialise()
        cls.addClassCleanup(dist.destroy_process_group)

    def counting(self):
        """Counts the calls that reach marchkit, and not Gloo."""
        method = marchkit_ml.Group.allreduce
        return mock.patch.object(marchkit_ml.Group, "allreduce", autospec=True, side_effect=method)

    def assert_trains_as_one_process(self, model):
        with self.counting() as calls:
            actual = train(model, own_batch)
        self.assertGreaterEqual(calls.call_count, 4 if RANKS > 1 else 0)
        whole = train(network(), lambda step: random((4 * RANKS, 20), torch.float32, step))
        torch.testing.assert_close(actual, whole)

    def check_who_shares_memory(self):
        self.assertEqual(dist.get_backend(), "marchkit")
        expected = int(os.environ.get("LOCAL_RANKS", RANKS))
        self.assertEqual(dist.group.WORLD._group.local_ranks, expected)

    def check_sums_and_averages_are_rounded_once(self):
        floats = [torch.float16, torch.bfloat16, torch.float32, torch.float64]
        for dtype, n in itertools.product(floats, [0, 1, 1000, 700_001]):
            tensors = inputs(n, dtype)
            for op, divisor in [(dist.ReduceOp.SUM, 1), (dist.ReduceOp.AVG, RANKS)]:
                x = tensors[RANK].clone()
                dist.all_reduce(x, op)
                assert_equal(x, (total(tensors).double() / divisor).to(dtype))

    def check_any_strides_and_modes(self):
        tensors = inputs((6, 8), torch.float16)
        expected = total(tensors).half()
        x = tensors[RANK].T.contiguous().T if RANK else tensors[RANK].clone()
        dist.all_reduce(x)
        assert_equal(x, expected)
        with torch.inference_mode():
            x = tensors[RANK].clone()
        dist.all_reduce(x[:, ::2], async_op=True).wait()
        assert_equal(x[:, ::2], expected[:, ::2])
        assert_equal(x[:, 1::2], tensors[RANK][:, 1::2])
        x = torch.tensor(1 + 2j)
        dist.all_reduce(x)
        self.assertEqual(x, RANKS * (1 + 2j))

    def check_coalesced_tensors_may_overlap(self):
        x, group = torch.ones(RANKS), dist.group.WORLD
        group.allreduce_coalesced([x, x[:1], x]).wait()
        self.assertEqual(x.tolist(), [RANKS] * RANKS)
        y = torch.empty(1)
        group.reduce_scatter_single_coalesced([x[:1], y], [x.clone(), x]).wait()
        self.assertEqual(y, RANKS**2)

    def check_the_short_forms_of_the_method(self):
        x, group = torch.ones(2), dist.group.WORLD
        group.allreduce(x).wait()
        group.allreduce([x], dist.ReduceOp.AVG).wait()
        group.allreduce(tensor=x, op=dist.ReduceOp.MAX).wait()
        self.assertEqual(x.tolist(), [RANKS] * 2)

    def check_the_rest_goes_to_gloo(self):
        with self.counting() as calls:
            x = torch.tensor([float(RANK)])
            dist.all_reduce(x, dist.ReduceOp.MAX)
            self.assertEqual(x, RANKS - 1)
            sparse = torch.eye(2).to_sparse()
            dist.all_reduce(sparse)
            assert_equal(sparse.to_dense(), RANKS * torch.eye(2))
            gathered = [None] * RANKS
            dist.all_gather_object(gathered, RANK)
            self.assertEqual(gathered, list(range(RANKS)))
            if RANK == 0:
                self.assertEqual({dist.recv(x) for _ in range(1, RANKS)}, set(range(1, RANKS)))
            else:
                dist.send(x, 0)
            dist.monitored_barrier()
        calls.assert_not_called()

    def check_gloo_may_free_tensors_while_more_work_arrives(self):
        for _ in range(3000 if RANKS == 2 else 0):
            dist.broadcast(torch.ones(1), 0, async_op=True)
            dist.all_reduce(torch.ones(1), dist.ReduceOp.MAX, async_op=True)
        dist.barrier()

    def check_asynchronous_work_keeps_its_order(self):
        tensors = [torch.full((n,), float(n)) for n in range(1, 40_000, 999)]
        works = [dist.all_reduce(x, async_op=True) for x in tensors[:-1]]
        dist.all_reduce(tensors[-1])
        self.assertTrue(all(work.is_completed() for work in works))
        self.assertEqual([x[-1] / len(x) for x in tensors], [RANKS] * len(tensors))
        work = dist.all_reduce(tensors[0], async_op=True)
        dist.barrier()
        self.assertTrue(work.is_completed())
        self.assertEqual(work.get_future().wait(), [RANKS**2])

    def check_a_callback_may_wait_for_another_call(self):
        def again(future):
            return dist.all_reduce(future.value()[0], async_op=True).get_future().wait()[0]

        time.sleep(0.1 * RANK)
        first = dist.all_reduce(torch.ones(1), async_op=True)
        self.assertEqual(first.get_future().then(again).wait(), RANKS**2)

    def check_functional_collectives_and_reduce_scatter(self):
        tensors, group = inputs((RANKS * 50, 3), torch.bfloat16), dist.group.WORLD
        expected = total(tensors).bfloat16()
        with self.counting() as calls:
            assert_equal(functional.all_reduce(tensors[RANK], "sum", group) + 0, expected)
            part = torch.empty(50, 3, dtype=torch.bfloat16)
            group.reduce_scatter_single(part, tensors[RANK]).wait()
            assert_equal(part, expected.chunk(RANKS)[RANK])
        self.assertEqual(calls.call_count, 2)

    def check_sub_groups(self):
        group, _ = dist.new_subgroups_by_enumeration(
            [members for first in (0, 1) if (members := list(range(first, RANKS, 2)))]
        )
        x = torch.tensor([RANK])
        with self.counting() as calls:
            dist.all_reduce(x, group=group)
        self.assertEqual((x, calls.call_count), (sum(range(RANK % 2, RANKS, 2)), 1))
        dist.destroy_process_group(group)

    @unittest.skipIf(torch.__version__ < "2.16", "PyTorch splits no group on the CPU")
    def check_a_split_group(self):
        group = dist.split_group(split_ranks=[list(range(RANKS))])
        x = torch.tensor([65504], dtype=torch.float16)
        dist.all_reduce(x, dist.ReduceOp.AVG, group)
        self.assertEqual(x, 65504)
        dist.destroy_process_group(group)

    def check_under_torch_compile(self):
        @torch.compile(backend="eager")
        def function(x):
            dist.broadcast(x, 0)
            dist.all_reduce(x, async_op=True).wait()
            return x + 1

        self.assertEqual(function(torch.tensor([RANK + 1.0])), RANKS + 1)
        model = nn.parallel.DistributedDataParallel(network())
        self.assert_trains_as_one_process(torch.compile(model, backend="eager"))

    def check_other_arguments_fail_every_rank(self):
        if RANKS > 1:
            x = torch.ones(1 + (RANK == 0))
            self.assertRaisesRegex(RuntimeError, "from 1 to 2 elements", dist.all_reduce, x)
            work = dist.all_reduce(x, async_op=True)
            self.assertRaisesRegex(RuntimeError, "from 1 to 2", work.get_future().wait)
            self.assertFalse(work.is_success())
            self.assertEqual(x[0], 1)

    def check_ddp(self):
        model = nn.parallel.DistributedDataParallel(network(), bucket_cap_mb=0.01)
        self.assert_trains_as_one_process(model)
        model = nn.parallel.DistributedDataParallel(network(), find_unused_parameters=True)
        model.register_comm_hook(None, default_hooks.allreduce_hook)
        self.assert_trains_as_one_process(model)

    def check_ddp_with_pytorchs_power_sgd(self):
        outputs = []
        for group in (dist.group.WORLD, dist.new_group(backend="gloo")):
            model = nn.parallel.DistributedDataParallel(
                copy.deepcopy(network()), process_group=group
            )
            state = powerSGD_hook.PowerSGDState(group, start_powerSGD_iter=2)
            model.register_comm_hook(state, powerSGD_hook.powerSGD_hook)
            outputs.append(train(model, own_batch))
        torch.testing.assert_close(*outputs, atol=1e-4, rtol=1e-3)

    def check_fsdp(self):
        self.assert_trains_as_one_process(
            fully_shard(network(), mesh=init_device_mesh("cpu", (RANKS,)))
        )

    def check_the_first_fsdp(self):
        model = FullyShardedDataParallel(network(), device_id=torch.device("cpu"))
        self.assert_trains_as_one_process(model)


class Killed(unittest.TestCase):
    def check(self):
        initialise()
        model = nn.parallel.DistributedDataParallel(network())
        train(model, own_batch)
        loss = model(own_batch(0)).sum()
        if RANK == 1:
            os.kill(os.getpid(), signal.SIGKILL)
        self.assertRaisesRegex(RuntimeError, "rank 1 has ended|the network failed", loss.backward)


class Absent(unittest.TestCase):
    def check(self):
        initialise()
        group = dist.new_group(timeout=datetime.timedelta(seconds=3))
        if RANK == 0:
            with self.assertRaisesRegex(RuntimeError, "[Tt]imed out"):
                dist.all_reduce(torch.ones(1), group=group)
        dist.barrier()


class Mixed(unittest.TestCase):
    def check(self):
        with self.assertRaisesRegex(ValueError, "cannot be mixed"):
            initialise("cpu:marchkit,cuda:gloo")


def apart(rank):
    return {"MARCHKIT_SHARED_MEMORY": "0", "LOCAL_RANKS": "1"}


class BackendTest(unittest.TestCase):
    def test_over_shared_memory(self):
        for count in (1, 2, 3, 4, 7):
            ranks.start(Rank, count)

    def test_on_two_machines(self):
        ranks.start(
            Rank,
            3,
            lambda rank: {"GLOO_SOCKET_IFNAME": "cable", "LOCAL_RANKS": str(2 - rank % 2)},
            lambda rank: ["nsenter", "--net=" + os.environ["OTHER_MACHINE"]] if rank % 2 else [],
        )

    def test_faults(self):
        for variables in (lambda rank: {}, apart):
            ranks.start(Killed, 2, variables, killed=1)
            ranks.start(Absent, 2, variables)

    def test_refuses_to_be_mixed(self):
        ranks.start(Mixed, 1)


if __name__ == "__main__":
    ranks.main()
