#include <gloo/rendezvous/context.h>
#include <gloo/rendezvous/file_store.h>
#include <gloo/transport/tcp/device.h>

#include <chrono>
#include <filesystem>
#include <memory>

#include "gtest/gtest.h"
#include "marchkit_gloo.h"
#include "tests/core/collective/connect.h"
#include "tests/core/collective/layout.h"

namespace marchkit::test {

marchkit_group* Connect(const std::string& name, int rank, int ranks, double timeout_seconds) {
  const Place place = TakePlace(rank, ranks);
  const std::string folder = testing::TempDir() + name;
  std::filesystem::create_directory(folder);
  gloo::transport::tcp::attr address;
  address.iface = place.interface;
  address.ai_family = AF_INET;
  auto device = gloo::transport::tcp::CreateDevice(address);
  auto context = std::make_shared<gloo::rendezvous::Context>(rank, ranks);
  context->connectFullMesh(std::make_shared<gloo::rendezvous::FileStore>(folder), device);
  context->setTimeout(std::chrono::milliseconds(static_cast<int>(timeout_seconds * 1000)));
  marchkit_group* group = nullptr;
  EXPECT_EQ(GroupOverGloo(&group, context), 0) << marchkit_group_last_error();
  EXPECT_EQ(marchkit_group_local_ranks(group), place.local_ranks);
  return group;
}

}  // namespace marchkit::test
