// The operators MarchkitSum, MarchkitAverage and MarchkitAdasum. Loading the library registers
// them.

#include <algorithm>
#include <atomic>
#include <iterator>
#include <memory>
#include <vector>

#include "core/collective/call.h"
#include "core/collective/marchkit_collective.h"
#include "python/native/runner.h"
#include "python/tensorflow/api.h"

namespace marchkit::tensorflow {
namespace {

using collective::Job;

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

// The TF_DataType of each marchkit_type.
constexpr int kTypes[] = {19, 14, 1, 2, 6, 4, 3, 9};

const Api tf;
std::atomic<python::Runner*> runner;

void KeepShape(ShapeContext* context, Status* status) {
  const Owned<Shape> shape(tf.NewShapeHandle(), tf.DeleteShapeHandle);
  tf.ShapeInferenceContextGetInput(context, 0, shape.get(), status);
  if (tf.GetCode(status) == kOk) tf.ShapeInferenceContextSetOutput(context, 0, shape.get(), status);
}

void Run(Job job, Context* context, Status* status) {
  python::Runner* group = runner;
  if (group == nullptr) {
    return tf.SetStatus(status, kFailedPrecondition, "call marchkit_ml.tensorflow.use_group first");
  }
  Tensor* taken = nullptr;
  tf.GetInput(context, 0, &taken, status);
  if (tf.GetCode(status) != kOk) return;
  const Owned<Tensor> in(taken, tf.DeleteTensor);
  std::vector<int64_t> shape;
  for (int axis = 0; axis < tf.NumDims(taken); ++axis) shape.push_back(tf.Dim(taken, axis));
  const Owned<Tensor> out(tf.AllocateOutput(context, 0, tf.TensorType(taken), shape.data(),
                                            tf.NumDims(taken), tf.TensorByteSize(taken), status),
                          tf.DeleteTensor);

  const size_t n = tf.TensorElementCount(taken);
  const auto type = std::ranges::find(kTypes, tf.TensorType(taken)) - std::begin(kTypes);
  const collective::Call call = {job, static_cast<marchkit_type>(type), n, {&n, 1}};
  if (tf.GetCode(status) != kOk) {
    group->Run(MARCHKIT_GROUP_OUT_OF_MEMORY, call, nullptr, nullptr);
  } else if (const int error =
                 group->Run(0, call, tf.TensorData(out.get()), tf.TensorData(taken))) {
    tf.SetStatus(status, error <= MARCHKIT_GROUP_MISMATCH ? kInvalidArgument : kAborted,
                 group->LastError());
  }
}

template <Job kJob>
void Compute(void* /*kernel*/, Context* context) {
  const Owned<Status> status(tf.NewStatus(), tf.DeleteStatus);
  Run(kJob, context, status.get());
  if (tf.GetCode(status.get()) != kOk) tf.OpKernelContext_Failure(context, status.get());
}

template <Job kJob>
void Register(const char* name) {
  const Owned<Status> status(tf.NewStatus(), tf.DeleteStatus);
  OpBuilder* op = tf.NewOpDefinitionBuilder(name);
  tf.OpDefinitionBuilderAddAttr(
      op, kJob == Job::kSum ? "T: {half, bfloat16, float, double, int8, uint8, int32, int64}"
                            : "T: {half, bfloat16, float, double}");
  tf.OpDefinitionBuilderAddInput(op, "x: T");
  tf.OpDefinitionBuilderAddOutput(op, "y: T");
  tf.OpDefinitionBuilderSetShapeInferenceFunction(op, KeepShape);
  // A tf.function runs such operators in the program's order, and neither drops nor merges them.
  // That is what keeps the ranks' calls in one order.
  tf.OpDefinitionBuilderSetIsStateful(op, true);
  tf.RegisterOpDefinition(op, status.get());
  tf.RegisterKernelBuilder(name, tf.NewKernelBuilder(name, "CPU", nullptr, Compute<kJob>, nullptr),
                           status.get());
}

[[maybe_unused]] const bool registered = [] {
  if (tf.missing != nullptr) return false;
  Register<Job::kSum>("MarchkitSum");
  Register<Job::kAverage>("MarchkitAverage");
  Register<Job::kAdasum>("MarchkitAdasum");
  return true;
}();

}  // namespace

extern "C" {

// Returns the name of a function that TensorFlow lacks, or null if the operators are registered.
const char* marchkit_tensorflow_missing() { return tf.missing; }

// The group has to outlive every call that may use it.
void marchkit_tensorflow_use(python::Runner* group) { runner = group; }

}  // extern "C"
}  // namespace marchkit::tensorflow
