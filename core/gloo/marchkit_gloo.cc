#include "core/gloo/marchkit_gloo.h"

#include <gloo/common/error.h>
#include <gloo/transport/unbound_buffer.h>
#include <gloo/types.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>
#include <vector>

#include "core/collective/errors.h"
#include "core/collective/handle.h"
#include "core/collective/network.h"

namespace marchkit {
namespace {

using collective::Fail;
using collective::Seconds;
using collective::Status;
using Clock = std::chrono::steady_clock;

class GlooNetwork final : public collective::Network {
 public:
  explicit GlooNetwork(std::shared_ptr<gloo::Context> context)
      : Network(context->rank, context->size),
        slot_(gloo::Slot::build(kSlotPrefix, context->nextSlot())),
        context_(std::move(context)) {}

  Status Exchange(std::span<const collective::Transfer> transfers, Seconds timeout) override {
    const Clock::time_point start = Clock::now();
    try {
      Move(transfers,
           std::chrono::ceil<std::chrono::milliseconds>(std::min(timeout, kLongestWait)));
      return 0;
    } catch (const gloo::IoException& error) {
      return Fail(Clock::now() - start < timeout ? MARCHKIT_GROUP_FAILED : MARCHKIT_GROUP_TIMED_OUT,
                  "Gloo failed: %s", error.what());
    }
  }

 private:
  // Gloo's own collectives count theirs from 1.
  static constexpr uint8_t kSlotPrefix = 'm';
  // Gloo adds a timeout to the time of day, in nanoseconds.
  static constexpr Seconds kLongestWait = std::chrono::years(100);

  // A buffer that is destroyed withdraws its transfer.
  void Move(std::span<const collective::Transfer> transfers, std::chrono::milliseconds timeout) {
    std::vector<std::unique_ptr<gloo::transport::UnboundBuffer>> receives, sends;
    for (const auto& [peer, send, receive] : transfers) {
      if (!receive.empty()) {
        receives.push_back(context_->createUnboundBuffer(receive.data(), receive.size()));
        receives.back()->recv(static_cast<int>(peer), slot_);
      }
      if (!send.empty()) {
        sends.push_back(
            context_->createUnboundBuffer(const_cast<std::byte*>(send.data()), send.size()));
        sends.back()->send(static_cast<int>(peer), slot_);
      }
    }
    for (const auto& buffer : receives) buffer->waitRecv(timeout);
    for (const auto& buffer : sends) buffer->waitSend(timeout);
  }

  const uint64_t slot_;
  const std::shared_ptr<gloo::Context> context_;
};

}  // namespace

marchkit_group_status GroupOverGloo(marchkit_group** group,
                                    std::shared_ptr<gloo::Context> context) {
  return collective::MakeGroup(group, [&](collective::Communicator& communicator) {
    if (!context) return Fail(MARCHKIT_GROUP_INVALID_ARGUMENT, "`context` is null");
    // This throws unless the context is connected.
    context->getDevice();
    const Seconds timeout =
        context->getTimeout() == gloo::kNoTimeout ? Seconds(INFINITY) : context->getTimeout();
    return communicator.Over(std::make_unique<GlooNetwork>(std::move(context)), timeout);
  });
}

}  // namespace marchkit
