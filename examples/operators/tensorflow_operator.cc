// The operator ExampleSoftsign, on TensorFlow's C interface.

#include <cstdint>
#include <memory>
#include <vector>

#include "softsign.h"
#include "tensorflow/c/kernels.h"
#include "tensorflow/c/ops.h"

namespace {

using Status = std::unique_ptr<TF_Status, decltype(&TF_DeleteStatus)>;
using Tensor = std::unique_ptr<TF_Tensor, decltype(&TF_DeleteTensor)>;

void Compute(void* /*kernel*/, TF_OpKernelContext* context) {
  const Status status(TF_NewStatus(), TF_DeleteStatus);
  TF_Tensor* x = nullptr;
  TF_GetInput(context, 0, &x, status.get());
  if (TF_GetCode(status.get()) != TF_OK) return TF_OpKernelContext_Failure(context, status.get());
  const Tensor in(x, TF_DeleteTensor);
  std::vector<int64_t> shape;
  for (int axis = 0; axis < TF_NumDims(x); ++axis) shape.push_back(TF_Dim(x, axis));
  const Tensor out(TF_AllocateOutput(context, 0, TF_FLOAT, shape.data(), TF_NumDims(x),
                                     TF_TensorByteSize(x), status.get()),
                   TF_DeleteTensor);
  if (TF_GetCode(status.get()) != TF_OK) return TF_OpKernelContext_Failure(context, status.get());
  Softsign(static_cast<float*>(TF_TensorData(out.get())), static_cast<float*>(TF_TensorData(x)),
           TF_TensorElementCount(x));
}

void KeepShape(TF_ShapeInferenceContext* context, TF_Status* status) {
  TF_ShapeHandle* shape = TF_NewShapeHandle();
  TF_ShapeInferenceContextGetInput(context, 0, shape, status);
  TF_ShapeInferenceContextSetOutput(context, 0, shape, status);
  TF_DeleteShapeHandle(shape);
}

// tf.load_op_library runs this, and then looks for new operators.
[[gnu::constructor]] void Register() {
  constexpr char kName[] = "ExampleSoftsign";
  const Status status(TF_NewStatus(), TF_DeleteStatus);
  TF_OpDefinitionBuilder* op = TF_NewOpDefinitionBuilder(kName);
  TF_OpDefinitionBuilderAddInput(op, "x: float");
  TF_OpDefinitionBuilderAddOutput(op, "y: float");
  TF_OpDefinitionBuilderSetShapeInferenceFunction(op, KeepShape);
  TF_RegisterOpDefinition(op, status.get());
  TF_RegisterKernelBuilder(kName, TF_NewKernelBuilder(kName, "CPU", nullptr, Compute, nullptr),
                           status.get());
}

}  // namespace
