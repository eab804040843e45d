// MPI as the network of ranks that are all on one machine. They use it only to meet.

#ifndef MARCHKIT_CORE_MPI_NETWORK_H_
#define MARCHKIT_CORE_MPI_NETWORK_H_

#include <span>
#include <vector>

#include "core/collective/network.h"
#include "core/mpi/errors.h"

namespace marchkit::mpi {

class Network final : public collective::Network {
 public:
  Network(MPI_Comm comm, size_t rank, size_t ranks)
      : collective::Network(rank, ranks), comm_(comm) {}

  // MPI has no timeouts.
  Status Exchange(std::span<const collective::Transfer> transfers,
                  collective::Seconds /*timeout*/) override {
    std::vector<MPI_Request> requests;
    requests.reserve(2 * transfers.size());
    for (const auto& [peer, send, receive] : transfers) {
      MARCHKIT_RETURN_IF_ERROR(
          MARCHKIT_CALL(MPI_Irecv, receive.data(), static_cast<int>(receive.size()), MPI_BYTE,
                        static_cast<int>(peer), 0, comm_, &requests.emplace_back()));
      MARCHKIT_RETURN_IF_ERROR(MARCHKIT_CALL(MPI_Isend, send.data(), static_cast<int>(send.size()),
                                             MPI_BYTE, static_cast<int>(peer), 0, comm_,
                                             &requests.emplace_back()));
    }
    return MARCHKIT_CALL(MPI_Waitall, static_cast<int>(requests.size()), requests.data(),
                         MPI_STATUSES_IGNORE);
  }

  // Another rank may first have to receive a message that the user has begun to send from here.
  bool MakeProgress() override {
    int found = 0;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, comm_, &found, MPI_STATUS_IGNORE);
    return true;
  }

 private:
  MPI_Comm comm_;
};

}  // namespace marchkit::mpi

#endif  // MARCHKIT_CORE_MPI_NETWORK_H_
