#define PY_SSIZE_T_CLEAN
#include <Python.h>

static void halfway_to_white(const unsigned char* in, unsigned char* out, Py_ssize_t size) {
  for (Py_ssize_t i = 0; i < size; ++i) out[i] = (in[i] + 255) / 2;
}

static PyObject* brighten(PyObject* module, PyObject* arguments) {
  const unsigned char* in;
  Py_ssize_t size;
  if (!PyArg_ParseTuple(arguments, "y#", &in, &size)) return NULL;
  PyObject* result = PyBytes_FromStringAndSize(NULL, size);
  if (!result) return NULL;
  halfway_to_white(in, (unsigned char*)PyBytes_AsString(result), size);
  return result;
}

static PyObject* variant(PyObject* module, PyObject* unused) {
#if defined(__AVX512F__)
  return PyUnicode_FromString("AVX-512");
#elif defined(__AVX2__)
  return PyUnicode_FromString("AVX2");
#elif defined(__ARM_FEATURE_SVE)
  return PyUnicode_FromString("SVE");
#elif defined(__ARM_NEON)
  return PyUnicode_FromString("NEON");
#else
  return PyUnicode_FromString("SSE2");
#endif
}

static PyMethodDef functions[] = {
    {"brighten", brighten, METH_VARARGS, "Takes each byte halfway to white."},
    {"variant", variant, METH_NOARGS, "Says which build runs."},
    {NULL},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "smooth._kernels", .m_methods = functions};

PyMODINIT_FUNC PyInit__kernels(void) { return PyModuleDef_Init(&definition); }
