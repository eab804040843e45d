// The module `gradients`, for CPython 3.11 and later.

#define Py_LIMITED_API 0x030b0000
#include <Python.h>

#include <deque>
#include <map>
#include <string_view>
#include <vector>

#include "marchkit.h"

namespace {

// An object's memory, for as long as this lives.
class Buffer {
 public:
  Buffer(PyObject* object, int flags)
      : ok_(PyObject_GetBuffer(object, &view_, flags | PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) == 0) {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() {
    if (ok_) PyBuffer_Release(&view_);
  }

  bool ok() const { return ok_; }
  const Py_buffer* operator->() const { return &view_; }

 private:
  Py_buffer view_ = {};
  bool ok_;
};

PyObject* Refuse(const char* message) {
  PyErr_SetString(PyExc_ValueError, message);
  return nullptr;
}

PyObject* Sum(PyObject* /*module*/, PyObject* arguments) {
  if (PyTuple_Size(arguments) < 2) return Refuse("give an output and at least one input");
  const Buffer out(PyTuple_GetItem(arguments, 0), PyBUF_WRITABLE);
  if (!out.ok()) return nullptr;
  const std::map<std::string_view, marchkit_type> types = {
      {"e", MARCHKIT_F16}, {"f", MARCHKIT_F32}, {"d", MARCHKIT_F64}};
  const auto type = types.find(out->format);
  if (type == types.end()) return Refuse("the arrays must be float16, float32 or float64");

  std::deque<Buffer> buffers;
  std::vector<const void*> inputs;
  for (Py_ssize_t i = 1; i < PyTuple_Size(arguments); ++i) {
    const Buffer& input = buffers.emplace_back(PyTuple_GetItem(arguments, i), 0);
    if (!input.ok()) return nullptr;
    if (input->len != out->len || input->format != type->first) {
      return Refuse("the arrays must have the same size and type");
    }
    inputs.push_back(input->buf);
  }

  PyThreadState* const thread = PyEval_SaveThread();
  const marchkit_status status = marchkit_reduce(
      MARCHKIT_SUM, type->second, out->buf, inputs.data(), inputs.size(), out->len / out->itemsize);
  PyEval_RestoreThread(thread);
  return status == MARCHKIT_OK ? Py_BuildValue("") : Refuse("the output partly overlaps an input");
}

PyObject* Cpu(PyObject* /*module*/, PyObject* /*arguments*/) {
  return PyUnicode_FromString(marchkit_kernel_cpu());
}

PyMethodDef methods[] = {
    {"sum", Sum, METH_VARARGS, "sum(out, *inputs): adds arrays in one pass, rounding once."},
    {"cpu", Cpu, METH_NOARGS, "The variant of the kernels that this machine uses."},
    {},
};

PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, "gradients", nullptr, 0, methods, nullptr, nullptr, nullptr, nullptr};

}  // namespace

PyMODINIT_FUNC PyInit_gradients() { return PyModule_Create(&definition); }
