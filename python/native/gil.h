// Lets other Python threads run.

#ifndef MARCHKIT_PYTHON_NATIVE_GIL_H_
#define MARCHKIT_PYTHON_NATIVE_GIL_H_

#include "python/native/python.h"

// In take_gil.c.
extern "C" void marchkit_take_gil(PyThreadState* thread);

namespace marchkit::python {

class WithoutGil {
 public:
  WithoutGil() = default;
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil() { marchkit_take_gil(thread_); }

 private:
  PyThreadState* thread_ = PyEval_SaveThread();
};

// For a call back into Python, on a thread that is within a WithoutGil.
class WithGil {
 public:
  explicit WithGil(PyThreadState* thread) { marchkit_take_gil(thread); }
  WithGil(const WithGil&) = delete;
  WithGil& operator=(const WithGil&) = delete;
  ~WithGil() { PyEval_SaveThread(); }
};

// For a call into Python from a thread that may be a framework's own.
class WithGilOnAnyThread {
 public:
  WithGilOnAnyThread() = default;
  WithGilOnAnyThread(const WithGilOnAnyThread&) = delete;
  WithGilOnAnyThread& operator=(const WithGilOnAnyThread&) = delete;
  ~WithGilOnAnyThread() { PyGILState_Release(state_); }

 private:
  PyGILState_STATE state_ = PyGILState_Ensure();
};

}  // namespace marchkit::python

#endif  // MARCHKIT_PYTHON_NATIVE_GIL_H_
