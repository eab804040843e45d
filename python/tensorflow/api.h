// The part of TensorFlow's C interface that the operators use, from the copy that the process has
// loaded. So the wheel is built without TensorFlow, and needs no library of TensorFlow's.
//
// The declarations follow tensorflow/c/ops.h, kernels.h, tf_status.h and tf_tensor.h.

#ifndef MARCHKIT_PYTHON_TENSORFLOW_API_H_
#define MARCHKIT_PYTHON_TENSORFLOW_API_H_

#include <dlfcn.h>

#include <cstddef>
#include <cstdint>

namespace marchkit::tensorflow {

struct Context;
struct KernelBuilder;
struct OpBuilder;
struct Shape;
struct ShapeContext;
struct Status;
struct Tensor;

// Values of TF_Code.
enum Code { kOk = 0, kInvalidArgument = 3, kFailedPrecondition = 9, kAborted = 10 };

#define MARCHKIT_TF(Result, name, ...) \
  Result (*const name)(__VA_ARGS__) = reinterpret_cast<Result (*)(__VA_ARGS__)>(Find("TF_" #name))

struct Api {
  void* Find(const char* name) {
    void* function = library == nullptr ? nullptr : dlsym(library, name);
    if (function == nullptr) missing = name;
    return function;
  }

  void* const library = dlopen("libtensorflow_framework.so.2", RTLD_NOW | RTLD_NOLOAD);
  // The name of a function that it lacks, or null.
  const char* missing = nullptr;

  MARCHKIT_TF(Status*, NewStatus);
  MARCHKIT_TF(void, DeleteStatus, Status*);
  MARCHKIT_TF(void, SetStatus, Status*, int code, const char* message);
  MARCHKIT_TF(int, GetCode, const Status*);

  MARCHKIT_TF(OpBuilder*, NewOpDefinitionBuilder, const char* name);
  MARCHKIT_TF(void, OpDefinitionBuilderAddAttr, OpBuilder*, const char*);
  MARCHKIT_TF(void, OpDefinitionBuilderAddInput, OpBuilder*, const char*);
  MARCHKIT_TF(void, OpDefinitionBuilderAddOutput, OpBuilder*, const char*);
  MARCHKIT_TF(void, OpDefinitionBuilderSetIsStateful, OpBuilder*, bool);
  MARCHKIT_TF(void, OpDefinitionBuilderSetShapeInferenceFunction, OpBuilder*,
              void (*)(ShapeContext*, Status*));
  MARCHKIT_TF(void, RegisterOpDefinition, OpBuilder*, Status*);

  MARCHKIT_TF(Shape*, NewShapeHandle);
  MARCHKIT_TF(void, DeleteShapeHandle, Shape*);
  MARCHKIT_TF(void, ShapeInferenceContextGetInput, ShapeContext*, int index, Shape*, Status*);
  MARCHKIT_TF(void, ShapeInferenceContextSetOutput, ShapeContext*, int index, Shape*, Status*);

  MARCHKIT_TF(KernelBuilder*, NewKernelBuilder, const char* op, const char* device,
              void* (*create)(void*), void (*compute)(void*, Context*), void (*destroy)(void*));
  MARCHKIT_TF(void, RegisterKernelBuilder, const char* name, KernelBuilder*, Status*);
  MARCHKIT_TF(void, GetInput, Context*, int index, Tensor**, Status*);
  MARCHKIT_TF(Tensor*, AllocateOutput, Context*, int index, int type, const int64_t* dimensions,
              int dimension_count, size_t bytes, Status*);
  MARCHKIT_TF(void, OpKernelContext_Failure, Context*, Status*);

  MARCHKIT_TF(int, TensorType, const Tensor*);
  MARCHKIT_TF(int, NumDims, const Tensor*);
  MARCHKIT_TF(int64_t, Dim, const Tensor*, int index);
  MARCHKIT_TF(int64_t, TensorElementCount, const Tensor*);
  MARCHKIT_TF(size_t, TensorByteSize, const Tensor*);
  MARCHKIT_TF(void*, TensorData, const Tensor*);
  MARCHKIT_TF(void, DeleteTensor, Tensor*);
};

#undef MARCHKIT_TF

}  // namespace marchkit::tensorflow

#endif  // MARCHKIT_PYTHON_TENSORFLOW_API_H_
