// The module `marchkit_ml._native`.

#include <new>
#include <type_traits>

#include "python/native/functions.h"
#include "python/native/python.h"

namespace marchkit::python {
namespace {

template <auto kFunction>
PyObject* Call(PyObject* /*module*/, PyObject* arguments) {
  try {
    if constexpr (std::is_void_v<decltype(kFunction(arguments))>) {
      kFunction(arguments);
      return Py_NewRef(Py_None);
    } else {
      return kFunction(arguments).release();
    }
  } catch (const Raised&) {
    return nullptr;
  } catch (const std::bad_alloc&) {
    return PyErr_NoMemory();
  }
}

PyMethodDef methods[] = {
    {"reduce", Call<Reduce>, METH_VARARGS, nullptr},
    {"convert", Call<Convert>, METH_VARARGS, nullptr},
    {"scale", Call<Scale>, METH_VARARGS, nullptr},
    {"scaled_add", Call<ScaledAdd>, METH_VARARGS, nullptr},
    {"dot_norms", Call<DotNorms>, METH_VARARGS, nullptr},
    {"adasum", Call<Adasum>, METH_VARARGS, nullptr},
    {"pack", Call<Pack>, METH_VARARGS, nullptr},
    {"unpack", Call<Unpack>, METH_VARARGS, nullptr},
    {"average_ranks", Call<AverageRanks>, METH_VARARGS, nullptr},
    {"adasum_ranks", Call<AdasumRanks>, METH_VARARGS, nullptr},
    {"group_join", Call<GroupJoin>, METH_VARARGS, nullptr},
    {"group_over", Call<GroupOver>, METH_VARARGS, nullptr},
    {"group_allreduce", Call<GroupAllreduce>, METH_VARARGS, nullptr},
    {"group_adasum", Call<GroupAdasum>, METH_VARARGS, nullptr},
    {"group_set_timeout", Call<GroupSetTimeout>, METH_VARARGS, nullptr},
    {"group_close", Call<GroupClose>, METH_VARARGS, nullptr},
    {},
};

PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, "_native", nullptr, -1, methods, nullptr, nullptr, nullptr, nullptr};

}  // namespace
}  // namespace marchkit::python

PyMODINIT_FUNC PyInit__native() { return PyModule_Create(&marchkit::python::definition); }
