// torch.ops.example.softsign, on PyTorch's stable ABI.

#include <torch/csrc/stable/library.h>
#include <torch/csrc/stable/ops.h>
#include <torch/csrc/stable/tensor.h>

#include "softsign.h"

namespace {

using torch::stable::Tensor;

Tensor Compute(const Tensor& x) {
  STD_TORCH_CHECK(x.scalar_type() == torch::headeronly::ScalarType::Float, "x must be float32");
  const Tensor in = torch::stable::contiguous(x);
  Tensor out = torch::stable::empty_like(in);
  Softsign(out.mutable_data_ptr<float>(), in.const_data_ptr<float>(), in.numel());
  return out;
}

}  // namespace

STABLE_TORCH_LIBRARY(example, library) { library.def("softsign(Tensor x) -> Tensor"); }

STABLE_TORCH_LIBRARY_IMPL(example, CPU, library) { library.impl("softsign", TORCH_BOX(&Compute)); }
