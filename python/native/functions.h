// The module's functions. Each takes the tuple of arguments that _native.pyi lists for it.

#ifndef MARCHKIT_PYTHON_NATIVE_FUNCTIONS_H_
#define MARCHKIT_PYTHON_NATIVE_FUNCTIONS_H_

#include "python/native/python.h"

namespace marchkit::python {

// kernels.cc
void Reduce(PyObject* arguments);
void Convert(PyObject* arguments);
void Scale(PyObject* arguments);
void ScaledAdd(PyObject* arguments);
void DotNorms(PyObject* arguments);
void Adasum(PyObject* arguments);

// pack.cc
void Pack(PyObject* arguments);
void Unpack(PyObject* arguments);

// collective.cc
void AverageRanks(PyObject* arguments);
void AdasumRanks(PyObject* arguments);

// group.cc
Reference GroupJoin(PyObject* arguments);
Reference GroupOver(PyObject* arguments);
void GroupAllreduce(PyObject* arguments);
void GroupAdasum(PyObject* arguments);
void GroupSetTimeout(PyObject* arguments);
void GroupClose(PyObject* arguments);

}  // namespace marchkit::python

#endif  // MARCHKIT_PYTHON_NATIVE_FUNCTIONS_H_
