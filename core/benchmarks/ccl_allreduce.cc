// Times marchkit_group_allreduce beside oneCCL's allreduce, on two ranks of this machine.

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>

#include "core/benchmarks/contest.h"
#include "marchkit_ccl.h"

namespace {

void Check(marchkit_group_status status) {
  if (status == MARCHKIT_GROUP_OK) return;
  std::fprintf(stderr, "%s\n", marchkit_group_last_error());
  std::exit(1);
}

// The sum gives rank 1 the address of rank 0's store.
std::shared_ptr<ccl::kvs> OpenStore(int rank, marchkit_group* group) {
  std::shared_ptr<ccl::kvs> store = rank == 0 ? ccl::create_main_kvs() : nullptr;
  ccl::kvs::address_type address = store ? store->get_address() : ccl::kvs::address_type{};
  Check(marchkit_group_allreduce(MARCHKIT_GROUP_SUM, MARCHKIT_U8, address.data(), address.data(),
                                 address.size(), group));
  return store ? store : ccl::create_kvs(address);
}

int RunRank(const std::string& name, int rank, int argc, char** argv) {
  marchkit_group* group = nullptr;
  Check(marchkit_group_join(&group, name.c_str(), rank, 2, 60));
  setenv("CCL_LOCAL_RANK", std::to_string(rank).c_str(), 1);
  ccl::init();
  const ccl::communicator communicator = ccl::create_communicator(2, rank, OpenStore(rank, group));
  constexpr ccl::datatype kTypes[] = {ccl::datatype::float16, ccl::datatype::bfloat16,
                                      ccl::datatype::float32};
  const marchkit::benchmarks::Contest contest = {
      .peer = "oneCCL",
      .peer_has = [](marchkit_type) { return true; },
      .theirs =
          [&](marchkit_type type, void* out, const void* in, size_t n) {
            ccl::allreduce(in, out, n, kTypes[type], ccl::reduction::sum, communicator).wait();
          },
      .ours =
          [&](marchkit_type type, void* out, const void* in, size_t n) {
            Check(marchkit_group_allreduce(MARCHKIT_GROUP_SUM, type, out, in, n, group));
          },
      .greatest =
          [&](double value) {
            double both[2] = {};
            both[rank] = value;
            Check(marchkit_group_allreduce(MARCHKIT_GROUP_SUM, MARCHKIT_F64, both, both, 2, group));
            return std::max(both[0], both[1]);
          },
  };
  const int status = marchkit::benchmarks::Run(contest, rank, argc, argv);
  marchkit_group_free(group);
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  const std::string name = "benchmark " + std::to_string(getpid());
  const pid_t child = fork();
  const int status = RunRank(name, child == 0 ? 1 : 0, argc, argv);
  if (child > 0) waitpid(child, nullptr, 0);
  return status;
}
