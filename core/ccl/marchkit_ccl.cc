#include "core/ccl/marchkit_ccl.h"

#include <algorithm>
#include <chrono>
#include <memory>
#include <thread>
#include <vector>

#include "core/collective/errors.h"
#include "core/collective/handle.h"
#include "core/collective/network.h"

namespace marchkit {
namespace {

using collective::Seconds;
using collective::Status;
using Clock = std::chrono::steady_clock;

// oneCCL cannot withdraw an operation, and its thread may go on with one that has timed out. So it
// is given memory of its own, which is then never freed.
struct Operation {
  std::vector<std::byte> sent, received;
  std::vector<size_t> send_sizes, receive_sizes;
  ccl::event event;
};

class CclNetwork final : public collective::Network {
 public:
  explicit CclNetwork(const ccl::communicator& communicator)
      : Network(communicator.rank(), communicator.size()), communicator_(communicator) {}

  Status Exchange(std::span<const collective::Transfer> transfers, Seconds timeout) override {
    Pack(transfers);
    Operation* operation = operation_.release();
    operation->event =
        ccl::alltoallv(operation->sent.data(), operation->send_sizes, operation->received.data(),
                       operation->receive_sizes, ccl::datatype::uint8, communicator_);
    if (!Await(operation->event, timeout)) {
      return collective::Fail(MARCHKIT_GROUP_TIMED_OUT,
                              "timed out after waiting %g s for oneCCL: a rank has ended, or has "
                              "not made this call",
                              timeout.count());
    }
    operation_.reset(operation);
    const std::byte* next = operation->received.data();
    for (const collective::Transfer& transfer : transfers) {
      std::copy_n(next, transfer.receive.size(), transfer.receive.data());
      next += transfer.receive.size();
    }
    return 0;
  }

 private:
  void Pack(std::span<const collective::Transfer> transfers) {
    Operation& operation = *operation_;
    operation.send_sizes.assign(ranks, 0);
    operation.receive_sizes.assign(ranks, 0);
    operation.sent.clear();
    size_t to_receive = 0;
    for (const auto& [peer, send, receive] : transfers) {
      operation.sent.insert(operation.sent.end(), send.begin(), send.end());
      operation.send_sizes[peer] = send.size();
      to_receive += operation.receive_sizes[peer] = receive.size();
    }
    // Neither pointer may be null.
    operation.sent.emplace_back();
    operation.received.resize(std::max(operation.received.size(), to_receive + 1));
  }

  // oneCCL's own wait has no timeout. The longer this has waited, the longer it sleeps.
  static bool Await(ccl::event& event, Seconds timeout) {
    using namespace std::chrono_literals;
    const Clock::time_point start = Clock::now();
    while (!event.test()) {
      const Seconds waited = Clock::now() - start;
      if (waited > timeout) return false;
      waited < 1ms ? std::this_thread::yield()
                   : std::this_thread::sleep_for(std::min<Seconds>(waited / 16, 10ms));
    }
    return true;
  }

  const ccl::communicator& communicator_;
  std::unique_ptr<Operation> operation_ = std::make_unique<Operation>();
};

}  // namespace

marchkit_group_status GroupOverCcl(marchkit_group** group, const ccl::communicator& communicator,
                                   double timeout_seconds) {
  return collective::MakeGroup(group, [&](collective::Communicator& ours) {
    return ours.Over(std::make_unique<CclNetwork>(communicator), Seconds(timeout_seconds));
  });
}

}  // namespace marchkit
