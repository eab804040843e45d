#include "python/native/array.h"

#include <algorithm>
#include <iterator>

#include "core/element_size.h"
#include "python/native/python.h"

namespace marchkit::python {
namespace {

// By marchkit_type.
constexpr DLDataType kTypes[] = {{kDLFloat, 16, 1}, {kDLBfloat, 16, 1}, {kDLFloat, 32, 1},
                                 {kDLFloat, 64, 1}, {kDLInt, 8, 1},     {kDLUInt, 8, 1},
                                 {kDLInt, 32, 1},   {kDLInt, 64, 1}};

std::string NameOf(DLDataType type) {
  // By DLDataTypeCode. The later ones are all small floating types.
  constexpr const char* kKinds[] = {"int", "uint", "float", "handle", "bfloat", "complex"};
  if (type.code == kDLBool) return "bool";
  return (type.code < std::size(kKinds) ? kKinds[type.code] : "float") + std::to_string(type.bits) +
         (type.lanes == 1 ? "" : "x" + std::to_string(type.lanes));
}

std::string Tuple(std::span<const int64_t> items) {
  std::string text;
  for (const int64_t item : items) text += (text.empty() ? "" : ", ") + std::to_string(item);
  return "(" + text + (items.size() == 1 ? ",)" : ")");
}

marchkit_type TypeOf(DLDataType type, Name name) {
  const auto* found = std::ranges::find_if(kTypes, [&](DLDataType known) {
    return known.code == type.code && known.bits == type.bits && known.lanes == type.lanes;
  });
  if (found != std::end(kTypes)) return static_cast<marchkit_type>(found - kTypes);
  std::string names;
  for (const DLDataType known : kTypes) names += (names.empty() ? "" : ", ") + NameOf(known);
  Raise(PyExc_TypeError, name.Quoted() + " is " + NameOf(type) + ", and not one of " + names);
}

bool IsContiguous(const DLTensor& tensor) {
  if (tensor.strides == nullptr) return true;
  int64_t expected = 1;
  for (int axis = tensor.ndim - 1; axis >= 0; expected *= tensor.shape[axis--]) {
    if (tensor.shape[axis] != 1 && tensor.strides[axis] != expected) return false;
  }
  return true;
}

}  // namespace

std::string Name::Quoted() const {
  return std::string("`") + argument + (index < 0 ? "" : "[" + std::to_string(index) + "]") + "`";
}

Array Array::Of(const DLTensor& tensor, Name name) {
  const std::span<const int64_t> shape(tensor.shape, tensor.ndim);
  Array array = {name, TypeOf(tensor.dtype, name), nullptr, 1, shape};
  for (const int64_t extent : shape) array.n *= extent;
  if (array.n == 0) return array;
  if (!IsContiguous(tensor)) {
    Raise(PyExc_ValueError, name.Quoted() + " is not C-contiguous: its shape is " + Tuple(shape) +
                                " and its strides, in elements, are " +
                                Tuple({tensor.strides, shape.size()}));
  }
  // As a tensor that only wraps others.
  if (tensor.data == nullptr) Raise(PyExc_ValueError, name.Quoted() + " has no memory of its own");
  array.data = static_cast<std::byte*>(tensor.data) + tensor.byte_offset;
  return array;
}

void Array::RequireFloating() const {
  if (internal::IsFloating(type)) return;
  Raise(PyExc_TypeError,
        name.Quoted() + " is " + NameOf(kTypes[type]) + ", but this takes a floating type");
}

void Array::RequireTypeOf(const Array& other) const {
  if (type == other.type) return;
  Raise(PyExc_TypeError, name.Quoted() + " is " + NameOf(kTypes[type]) + ", but " +
                             other.name.Quoted() + " is " + NameOf(kTypes[other.type]));
}

void Array::RequireShapeOf(const Array& other) const {
  if (std::ranges::equal(shape, other.shape)) return;
  Raise(PyExc_ValueError, name.Quoted() + " has the shape " + Tuple(shape) + ", but " +
                              other.name.Quoted() + " has " + Tuple(other.shape));
}

void Array::RequireCanReceive(const Array& input) const {
  input.RequireShapeOf(*this);
  if (buffer().CanReceive(input.buffer())) return;
  Raise(PyExc_ValueError,
        name.Quoted() + " and " + input.name.Quoted() + " overlap, but are not the same");
}

std::vector<size_t> Array::Divide(PyObject* lengths) const {
  const Reference tuple = Own(PySequence_Tuple(lengths));
  std::vector<size_t> sizes(PyTuple_Size(tuple.get()));
  size_t total = 0;
  for (size_t i = 0; i < sizes.size(); ++i) {
    const Py_ssize_t size = PyNumber_AsSsize_t(PyTuple_GetItem(tuple.get(), i), nullptr);
    if (PyErr_Occurred() != nullptr) throw Raised();
    sizes[i] = size;
    if (size < 0 || __builtin_add_overflow(total, sizes[i], &total)) {
      Raise(PyExc_ValueError,
            Name{"lengths", static_cast<ptrdiff_t>(i)}.Quoted() + " is no length");
    }
  }
  if (total == n) return sizes;
  Raise(PyExc_ValueError, name.Quoted() + " has " + std::to_string(n) +
                              " elements, but its tensors have " + std::to_string(total));
}

}  // namespace marchkit::python
