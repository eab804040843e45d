// A group of ranks on the CPU, which Python holds as a capsule.

#include <memory>
#include <mutex>
#include <vector>

#include "core/collective/communicator.h"
#include "core/collective/errors.h"
#include "python/native/functions.h"
#include "python/native/gil.h"
#include "python/native/network.h"
#include "python/native/operands.h"
#include "python/native/runner.h"

namespace marchkit::python {
namespace {

using collective::Call;
using collective::Communicator;
using collective::Job;
using collective::Seconds;
using collective::Status;

constexpr char kCapsule[] = "marchkit_ml.Group";

// Its functions are called without the GIL, since a call that has its turn may need that.
class Group final : public Runner {
 public:
  Communicator& communicator() { return *communicator_; }

  Status Run(Status own, const Call& call, void* out, const void* in) override {
    const std::lock_guard lock(turn_);
    if (!communicator_) return collective::Fail(MARCHKIT_GROUP_FAILED, "the group is closed");
    return communicator_->Run(own, call, out, in);
  }

  const char* LastError() const override { return collective::LastError(); }

  void SetTimeout(Seconds timeout) {
    const std::lock_guard lock(turn_);
    if (communicator_) communicator_->set_timeout(timeout);
  }

  void Close() {
    const std::lock_guard lock(turn_);
    communicator_.reset();
  }

 private:
  std::mutex turn_;
  std::unique_ptr<Communicator> communicator_ = std::make_unique<Communicator>();
};

Group& GroupOf(PyObject* capsule) {
  auto* group = static_cast<Group*>(PyCapsule_GetPointer(capsule, kCapsule));
  if (group == nullptr) throw Raised();
  return *group;
}

// Calls `work` without the GIL, and raises what fits its status.
template <typename Work>
void Checked(Work work) {
  const Status status = [&] {
    const WithoutGil released;
    return work();
  }();
  if (status == MARCHKIT_GROUP_OK) return;
  PyErr_Format(status == MARCHKIT_GROUP_INVALID_ARGUMENT || status == MARCHKIT_GROUP_UNSUPPORTED
                   ? PyExc_ValueError
               : status == MARCHKIT_GROUP_OUT_OF_MEMORY ? PyExc_MemoryError
                                                        : PyExc_RuntimeError,
               "%s", collective::LastError());
  throw Raised();
}

// Returns the capsule, how many ranks share memory, and the address of the Runner.
template <typename Start>
Reference MakeGroup(Start start) {
  auto group = std::make_unique<Group>();
  Checked([&] { return start(group->communicator()); });
  const Reference capsule = Own(PyCapsule_New(group.get(), kCapsule, [](PyObject* object) {
    delete static_cast<Group*>(PyCapsule_GetPointer(object, kCapsule));
  }));
  Group* owned = group.release();
  return Own(Py_BuildValue("OnN", capsule.get(), owned->communicator().local_ranks(),
                           PyLong_FromVoidPtr(static_cast<Runner*>(owned))));
}

// describe(input) returns the call.
template <typename Describe>
void RunOn(PyObject* capsule, PyObject* out_object, PyObject* in_object, Describe describe) {
  Group& group = GroupOf(capsule);
  Operands operands(Py_None);
  Array out = {}, in = {};
  Call call = {};
  try {
    out = operands.Take(out_object, {"out"}, Access::kWrite);
    in = in_object == out_object ? out : operands.Take(in_object, {"x"}, Access::kRead);
    if (operands.device().is_gpu()) {
      Raise(PyExc_ValueError, "`out` is on " + operands.device().Name() + ", and not on the CPU");
    }
    in.RequireTypeOf(out);
    out.RequireCanReceive(in);
    call = describe(in);
  } catch (const Raised&) {
    // The others would otherwise wait, and then take this rank's next call for this one.
    PyObject *type = nullptr, *value = nullptr, *traceback = nullptr;
    PyErr_Fetch(&type, &value, &traceback);
    {
      const WithoutGil released;
      group.Run(MARCHKIT_GROUP_INVALID_ARGUMENT, call, nullptr, nullptr);
    }
    PyErr_Restore(type, value, traceback);
    throw;
  }
  Checked([&] { return group.Run(0, call, out.data, in.data); });
}

}  // namespace

Reference GroupJoin(PyObject* arguments) {
  const char* name;
  int rank, ranks;
  double timeout;
  Parse(arguments, "siid:Group", &name, &rank, &ranks, &timeout);
  return MakeGroup(
      [&](Communicator& own) { return own.Join(name, rank, ranks, Seconds(timeout)); });
}

Reference GroupOver(PyObject* arguments) {
  PyObject* exchange;
  int rank, ranks;
  double timeout;
  Parse(arguments, "Oiid:group_over", &exchange, &rank, &ranks, &timeout);
  auto network = std::make_unique<Network>(exchange, rank, ranks);
  return MakeGroup(
      [&](Communicator& own) { return own.Over(std::move(network), Seconds(timeout)); });
}

void GroupAllreduce(PyObject* arguments) {
  PyObject *group, *out, *in;
  int average;
  Parse(arguments, "OOOp:allreduce", &group, &out, &in, &average);
  RunOn(group, out, in, [&](const Array& array) {
    if (average != 0) array.RequireFloating();
    return Call{average != 0 ? Job::kAverage : Job::kSum, array.type, array.n};
  });
}

void GroupAdasum(PyObject* arguments) {
  PyObject *group, *out, *in, *length_objects;
  Parse(arguments, "OOOO:adasum", &group, &out, &in, &length_objects);
  std::vector<size_t> lengths;
  RunOn(group, out, in, [&](const Array& array) {
    array.RequireFloating();
    lengths = length_objects == Py_None ? std::vector{array.n} : array.Divide(length_objects);
    return Call{Job::kAdasum, array.type, array.n, lengths};
  });
}

void GroupSetTimeout(PyObject* arguments) {
  PyObject* capsule;
  double timeout;
  Parse(arguments, "Od:group_set_timeout", &capsule, &timeout);
  Group& group = GroupOf(capsule);
  const WithoutGil released;
  group.SetTimeout(Seconds(timeout));
}

void GroupClose(PyObject* arguments) {
  PyObject* capsule;
  Parse(arguments, "O:close", &capsule);
  Group& group = GroupOf(capsule);
  const WithoutGil released;
  group.Close();
}

}  // namespace marchkit::python
