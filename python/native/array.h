// An argument as the kernels see it, and the rules that arguments must keep among them.

#ifndef MARCHKIT_PYTHON_NATIVE_ARRAY_H_
#define MARCHKIT_PYTHON_NATIVE_ARRAY_H_

#include <dlpack/dlpack.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/buffer.h"
#include "core/marchkit.h"
#include "python/native/python.h"

namespace marchkit::python {

// What a message calls an argument, or an item of one.
struct Name {
  std::string Quoted() const;

  const char* argument;
  ptrdiff_t index = -1;
};

// Each function raises if its rule is broken.
struct Array {
  // The tensor must be contiguous, and of a type that the kernels have.
  static Array Of(const DLTensor& tensor, Name name);

  void RequireFloating() const;
  void RequireTypeOf(const Array& other) const;
  void RequireShapeOf(const Array& other) const;

  // That a kernel can write this while it reads `input`, which has the same shape.
  void RequireCanReceive(const Array& input) const;

  // Returns the numbers of an iterable, which are the lengths of tensors that fill this array.
  std::vector<size_t> Divide(PyObject* lengths) const;

  internal::Buffer buffer() const { return {data, type, n}; }

  Name name;
  marchkit_type type;
  void* data;
  size_t n;
  // It is the framework's, and may be read only while the GIL is held.
  std::span<const int64_t> shape;
};

}  // namespace marchkit::python

#endif  // MARCHKIT_PYTHON_NATIVE_ARRAY_H_
