#include "core/collective/links.h"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <utility>

#include "core/return_if_error.h"

namespace marchkit::collective {
namespace {

template <typename Byte>
std::span<Byte> Bytes(Byte* array, Range range) {
  return {array + range.begin, range.size()};
}

// The part of a slice that one step moves. It is empty past the slice's end.
Range Piece(Range slice, size_t offset, size_t cell_size) {
  return {std::min(slice.begin + offset, slice.end),
          std::min(slice.begin + offset + cell_size, slice.end)};
}

// An ordinary store would first fetch its cache line from memory, and one that streams does not.
void Fill(std::span<std::byte> to, const std::byte* from, bool streams) {
  using Block [[gnu::vector_size(16), gnu::may_alias]] = uint64_t;
  size_t done = 0;
  if (streams && to.size() >= sizeof(Block)) {
    done = -reinterpret_cast<uintptr_t>(to.data()) % sizeof(Block);
    std::copy_n(from, done, to.data());
    for (Block block; done + sizeof(block) <= to.size(); done += sizeof(block)) {
      std::memcpy(&block, from + done, sizeof(block));
      __builtin_nontemporal_store(block, reinterpret_cast<Block*>(&to[done]));
    }
    std::atomic_thread_fence(std::memory_order_seq_cst);
  }
  std::copy(from + done, from + to.size(), to.data() + done);
}

}  // namespace

Links::Links(std::unique_ptr<SharedMemory> memory, std::unique_ptr<Network> network,
             Seconds timeout)
    : memory_(std::move(memory)),
      network_(std::move(network)),
      rank_(network_ ? network_->rank : memory_->seat()),
      ranks_(network_ ? network_->ranks : memory_->seats()),
      timeout_(timeout) {
  for (size_t peer = 0, seat = 0; peer < ranks_; ++peer) {
    if (memory_ && seat < memory_->seats() && memory_->RankOf(seat) == peer) {
      ++seat;
    } else if (peer != rank_) {
      remote_.push_back({peer, {}, {}});
    }
  }
}

template <typename Set>
Status Links::ExchangeWithRemote(Set set) {
  if (remote_.empty()) return 0;
  std::ranges::for_each(remote_, set);
  return network_->Exchange(remote_, timeout_);
}

void Links::GiveUp() {
  if (memory_) memory_->GiveUp();
}

size_t Links::largest_enclosure() const {
  // Every rank folds all of it, which costs more than the second step once it is longer.
  constexpr size_t kOfAllRanks = 32 << 10;
  return is_all_shared() ? kOfAllRanks / ranks_ : 0;
}

Status Links::Propose(const Proposal& own, std::span<const std::byte> enclosure,
                      std::span<Proposal> proposals, std::span<const void*> enclosures) {
  proposals[rank_] = own;
  if (memory_) {
    std::ranges::copy(enclosure, memory_->next_outbox());
    memory_->SetNextProposal(own);
    memory_->Publish();
  }
  MARCHKIT_RETURN_IF_ERROR(ExchangeWithRemote([&](Transfer& transfer) {
    transfer.send = std::as_bytes(std::span(&own, 1));
    transfer.receive = std::as_writable_bytes(proposals.subspan(transfer.peer, 1));
  }));
  if (!memory_) return 0;
  MARCHKIT_RETURN_IF_ERROR(Await());
  for (size_t seat = 0; seat < memory_->seats(); ++seat) {
    if (seat == memory_->seat()) continue;
    proposals[memory_->RankOf(seat)] = memory_->ProposalOf(seat);
    enclosures[memory_->RankOf(seat)] = memory_->OutboxOf(seat);
  }
  enclosures[rank_] = enclosure.data();
  return 0;
}

size_t Links::largest_slice() const {
  return is_all_shared() ? memory_->cell_size() : Transport::largest_slice();
}

void Links::PublishSlices(const Round& round, const std::byte* array, size_t offset) {
  const size_t cell_size = memory_->cell_size();
  for (size_t seat = 0; seat < memory_->seats(); ++seat) {
    if (seat == memory_->seat()) continue;
    std::ranges::copy(Bytes(array, Piece(round.Slice(memory_->RankOf(seat)), offset, cell_size)),
                      memory_->next_outbox() + seat * cell_size);
  }
  memory_->Publish();
}

std::byte* Links::CellFrom(size_t seat) const {
  return memory_->OutboxOf(seat) + memory_->seat() * memory_->cell_size();
}

Status Links::Lend(const Round& round, const std::byte* array, std::byte* copies,
                   std::span<const void*> where) {
  if (!is_all_shared()) return Transport::Lend(round, array, copies, where);
  PublishSlices(round, array, 0);
  for (size_t seat = 0; seat < ranks_; ++seat) where[seat] = CellFrom(seat);
  return Await();
}

Status Links::Scatter(const Round& round, const std::byte* array, std::byte* copies) {
  const size_t own_size = round.Slice(rank_).size();
  for (size_t offset = 0; memory_ && offset < round.stride; offset += memory_->cell_size()) {
    PublishSlices(round, array, offset);
    MARCHKIT_RETURN_IF_ERROR(Await());
    const Range piece = Piece({0, own_size}, offset, memory_->cell_size());
    for (size_t seat = 0; seat < memory_->seats(); ++seat) {
      if (seat == memory_->seat()) continue;
      std::copy_n(CellFrom(seat), piece.size(),
                  copies + memory_->RankOf(seat) * round.stride + piece.begin);
    }
  }
  return ExchangeWithRemote([&](Transfer& transfer) {
    transfer.send = Bytes(array, round.Slice(transfer.peer));
    transfer.receive = {copies + transfer.peer * round.stride, own_size};
  });
}

Status Links::Gather(const Round& round, std::byte* array) { return Collect(round, array, false); }

Status Links::Collect(const Round& round, std::byte* array, bool is_cold) {
  for (size_t offset = 0; memory_ && offset < round.stride; offset += memory_->cell_size()) {
    const auto piece_of = [&](size_t rank) {
      return Bytes(array, Piece(round.Slice(rank), offset, memory_->cell_size()));
    };
    std::ranges::copy(piece_of(rank_), memory_->next_outbox());
    memory_->Publish();
    MARCHKIT_RETURN_IF_ERROR(Await());
    for (size_t seat = 0; seat < memory_->seats(); ++seat) {
      if (seat == memory_->seat()) continue;
      Fill(piece_of(memory_->RankOf(seat)), memory_->OutboxOf(seat), is_cold);
    }
  }
  return ExchangeWithRemote([&](Transfer& transfer) {
    transfer.send = Bytes(array, round.Slice(rank_));
    transfer.receive = Bytes(array, round.Slice(transfer.peer));
  });
}

// Two ranks each answer in the cell that they have just read, whose lines are now in their own
// cache. The other's cache has those of their own outbox, and would have to give each up first.
Status Links::Repay(const Round& round, std::byte* array, bool is_cold) {
  if (!is_all_shared() || ranks_ != 2) return Collect(round, array, is_cold);
  const size_t peer = 1 - rank_;
  const std::byte* answer = memory_->OutboxOf(rank_) + peer * memory_->cell_size();
  std::ranges::copy(Bytes(array, round.Slice(rank_)), CellFrom(peer));
  memory_->Publish();
  MARCHKIT_RETURN_IF_ERROR(Await());
  Fill(Bytes(array, round.Slice(peer)), answer, is_cold);
  return 0;
}

}  // namespace marchkit::collective
