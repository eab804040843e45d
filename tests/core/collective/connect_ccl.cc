#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <memory>
#include <thread>

#include "gtest/gtest.h"
#include "marchkit_ccl.h"
#include "tests/core/collective/connect.h"
#include "tests/core/collective/layout.h"

namespace marchkit::test {
namespace {

// Rank 0 runs oneCCL's store, and the others read its address from a file.
std::shared_ptr<ccl::kvs> OpenStore(const std::string& path, int rank) {
  ccl::kvs::address_type address;
  if (rank == 0) {
    auto store = ccl::create_main_kvs();
    address = store->get_address();
    std::ofstream(path + ".new").write(address.data(), address.size());
    std::filesystem::rename(path + ".new", path);
    return store;
  }
  while (!std::ifstream(path).read(address.data(), address.size())) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return ccl::create_kvs(address);
}

}  // namespace

marchkit_group* Connect(const std::string& name, int rank, int ranks, double timeout_seconds) {
  const Place place = TakePlace(rank, ranks);
  for (const char* variable : {"CCL_KVS_IFACE", "FI_TCP_IFACE"})
    setenv(variable, place.interface, 1);
  setenv("CCL_LOCAL_RANK", std::to_string(rank).c_str(), 1);
  setenv("CCL_LOCAL_SIZE", std::to_string(ranks).c_str(), 1);
  ccl::init();
  // It lasts as long as the process.
  const auto* communicator = new ccl::communicator(
      ccl::create_communicator(ranks, rank, OpenStore(testing::TempDir() + name, rank)));
  marchkit_group* group = nullptr;
  EXPECT_EQ(GroupOverCcl(&group, *communicator, timeout_seconds), 0) << marchkit_group_last_error();
  EXPECT_EQ(marchkit_group_local_ranks(group), place.local_ranks);
  return group;
}

}  // namespace marchkit::test
