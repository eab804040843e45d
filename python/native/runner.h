// How the TensorFlow plug-in, which is a library of its own, reaches a group of the extension's.

#ifndef MARCHKIT_PYTHON_NATIVE_RUNNER_H_
#define MARCHKIT_PYTHON_NATIVE_RUNNER_H_

#include "core/collective/call.h"

namespace marchkit::python {

class Runner {
 public:
  // Runs a collective call, on any thread that does not hold the GIL. `own` is as for
  // Communicator::Run. Returns a marchkit_group_status.
  virtual collective::Status Run(collective::Status own, const collective::Call& call, void* out,
                                 const void* in) = 0;

  // Describes this thread's latest error.
  virtual const char* LastError() const = 0;

 protected:
  ~Runner() = default;
};

}  // namespace marchkit::python

#endif  // MARCHKIT_PYTHON_NATIVE_RUNNER_H_
