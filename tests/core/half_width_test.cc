// Has the other cases take the loops that Zen 4 takes, on any CPU with AVX-512.

#include "core/kernels/datapath.h"
#include "gtest/gtest.h"

namespace marchkit::kernels {
namespace {

class HalfWidth : public testing::Environment {
  void SetUp() override { half_width_datapath = 1; }
};

[[maybe_unused]] const auto* const kRegistered = testing::AddGlobalTestEnvironment(new HalfWidth);

}  // namespace
}  // namespace marchkit::kernels
