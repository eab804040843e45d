// //core/collective in place on an array, with a Python object as the transport.

#include "core/collective/collective.h"

#include <cstddef>
#include <vector>

#include "core/collective/cpu_processor.h"
#include "core/gpu/processor.h"
#include "core/gpu/queue.h"
#include "python/native/functions.h"
#include "python/native/gil.h"
#include "python/native/operands.h"

namespace marchkit::python {
namespace {

using collective::Job;
using collective::Round;

Py_ssize_t AddressOf(const std::byte* bytes) { return reinterpret_cast<Py_ssize_t>(bytes); }

// Over _native.pyi's Transport. It is made with the GIL and used without, on one thread. Python's
// exceptions pass through the algorithm as Raised.
class Transport final : public collective::Transport {
 public:
  explicit Transport(PyObject* object)
      : object_(object),
        rank_(ToSize(Own(PyObject_GetAttrString(object, "rank")).get())),
        ranks_(ToSize(Own(PyObject_GetAttrString(object, "ranks")).get())) {
    if (rank_ >= ranks_ || ranks_ > collective::Rounds::kMostRanks) {
      Raise(PyExc_ValueError,
            "cannot be rank " + std::to_string(rank_) + " of " + std::to_string(ranks_));
    }
  }

  size_t rank() const override { return rank_; }
  size_t ranks() const override { return ranks_; }

  std::byte* Allocate(size_t bytes) {
    const WithGil held(thread_);
    const Reference address = Own(PyObject_CallMethod(object_, "allocate", "n", bytes));
    return static_cast<std::byte*>(ToPointer(address.get()));
  }

  collective::Status Scatter(const Round& round, const std::byte* array,
                             std::byte* copies) override {
    const WithGil held(thread_);
    Own(PyObject_CallMethod(object_, "scatter", "nnnn", AddressOf(array + round.begin),
                            round.size(), round.stride, AddressOf(copies)));
    return 0;
  }

  collective::Status Gather(const Round& round, std::byte* array) override {
    const WithGil held(thread_);
    Own(PyObject_CallMethod(object_, "gather", "nnn", AddressOf(array + round.begin), round.size(),
                            round.stride));
    return 0;
  }

 private:
  PyObject* object_;
  PyThreadState* thread_ = PyThreadState_Get();
  size_t rank_;
  size_t ranks_;
};

void Run(const Operands& operands, const collective::Call& call, void* data, PyObject* object) {
  Transport transport(object);
  if (call.n == 0) return;
  std::vector<const void*> pointers(transport.ranks());
  const auto run = [&](collective::Processor& processor) {
    const collective::Group group = {transport, processor, pointers};
    std::byte* scratch = transport.Allocate(collective::ScratchSize(group, call));
    return collective::Run(group, call, data, data, scratch);
  };
  if (operands.device().is_gpu()) {
    OnGpu(operands.device(), [&](gpu::Backend& backend) {
      gpu::Processor processor(gpu::Queue(backend, operands.stream()));
      return static_cast<gpu::Status>(run(processor));
    });
  } else {
    // Neither this processor nor the transport returns an error.
    const WithoutGil released;
    collective::CpuProcessor processor;
    run(processor);
  }
}

}  // namespace

void AverageRanks(PyObject* arguments) {
  PyObject *array_object, *transport;
  Parse(arguments, "OO:average_ranks", &array_object, &transport);
  Operands operands(Py_None);
  const Array array = operands.Take(array_object, {"bucket"}, Access::kWrite);
  array.RequireFloating();
  Run(operands, {Job::kAverage, array.type, array.n}, array.data, transport);
}

void AdasumRanks(PyObject* arguments) {
  PyObject *array_object, *length_objects, *transport;
  Parse(arguments, "OOO:adasum_ranks", &array_object, &length_objects, &transport);
  Operands operands(Py_None);
  const Array array = operands.Take(array_object, {"bucket"}, Access::kWrite);
  array.RequireFloating();
  const std::vector<size_t> lengths = array.Divide(length_objects);
  Run(operands, {Job::kAdasum, array.type, array.n, lengths}, array.data, transport);
}

}  // namespace marchkit::python
