// Lengths above 2^31. Each rank needs 4 GB.

#include "tests/core/mpi/world.h"

namespace marchkit::test {
namespace {

constexpr size_t kLength = (size_t{1} << 31) + 12345;
constexpr size_t kPeriod = 251;

// Element i is value(i % kPeriod) in f16.
Elements Period(double (*value)(size_t)) {
  Elements period(kPeriod);
  for (size_t i = 0; i < kPeriod; ++i) period[i] = Nearest(MARCHKIT_F16, value(i));
  return period;
}

std::vector<uint16_t> Repeated(const Elements& period) {
  std::vector<uint16_t> data(kLength);
  for (size_t i = 0; i < kLength; ++i) data[i] = period[i % kPeriod];
  return data;
}

size_t Differences(const std::vector<uint16_t>& data, const Elements& period) {
  size_t differences = 0;
  for (size_t i = 0; i < kLength; ++i) differences += data[i] != period[i % kPeriod] ? 1 : 0;
  return differences;
}

TEST(Long, Average) {
  std::vector<uint16_t> data = Repeated(Period([](size_t i) { return i + 2.0 * Rank(); }));
  EXPECT_EQ(marchkit_mpi_allreduce(MARCHKIT_MPI_AVERAGE, MARCHKIT_F16, data.data(), data.data(),
                                   kLength, MPI_COMM_WORLD),
            MARCHKIT_MPI_OK);
  EXPECT_EQ(Differences(data, Period([](size_t i) { return i + 1.0; })), 0u);
}

// Adasum averages parallel tensors.
TEST(Long, Adasum) {
  std::vector<uint16_t> data = Repeated(Period([](size_t i) { return i * (1.0 + Rank()); }));
  const size_t lengths[] = {kLength - 1000, 1000};
  EXPECT_EQ(marchkit_mpi_adasum(MARCHKIT_F16, data.data(), data.data(), lengths, 2, MPI_COMM_WORLD),
            MARCHKIT_MPI_OK);
  EXPECT_EQ(Differences(data, Period([](size_t i) { return i * 1.5; })), 0u);
}

}  // namespace
}  // namespace marchkit::test
