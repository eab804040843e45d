#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include <bit>
#include <cfenv>
#include <cstdint>
#include <thread>

#include "core/denormals/control.h"
#include "core/denormals/scoped_flush_denormal.h"
#include "gtest/gtest.h"
#include "marchkit.h"

namespace marchkit {
namespace {

bool ProductIsZero(float a, float b) {
  const volatile float left = a;
  const volatile float product = left * b;
  return std::bit_cast<uint32_t>(float{product}) == 0;
}

bool FlushesResults() { return ProductIsZero(0x1p-126f, 0.5f); }
bool FlushesOperands() { return ProductIsZero(0x1p-140f, 0x1p100f); }

TEST(FlushDenormal, SwitchesBothModes) {
  EXPECT_EQ(marchkit_get_flush_denormal(), 0);
  ASSERT_EQ(marchkit_set_flush_denormal(7), 1);
  EXPECT_EQ(marchkit_get_flush_denormal(), 1);
  EXPECT_TRUE(FlushesResults());
  EXPECT_TRUE(FlushesOperands());
  ASSERT_EQ(marchkit_set_flush_denormal(0), 1);
  EXPECT_FALSE(FlushesResults());
  EXPECT_FALSE(FlushesOperands());
}

TEST(FlushDenormal, ChangesOnlyThisThread) {
  std::thread([] { marchkit_set_flush_denormal(1); }).join();
  EXPECT_FALSE(FlushesResults());
}

TEST(ScopedFlushDenormal, Nests) {
  {
    const ScopedFlushDenormal outer;
    ASSERT_TRUE(outer.ok());
    {
      const ScopedFlushDenormal inner(false);
      EXPECT_FALSE(FlushesResults());
    }
    EXPECT_TRUE(FlushesResults());
  }
  EXPECT_FALSE(FlushesResults());
}

#ifdef __x86_64__
TEST(FlushDenormal, NeedsTheCpusConsent) {
  EXPECT_TRUE(internal::CanFlush(0xffff));
  EXPECT_FALSE(internal::CanFlush(0xffbf));
  EXPECT_FALSE(internal::CanFlush(0));
}

TEST(ScopedFlushDenormal, RestoresEachModeAndNothingElse) {
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  {
    const ScopedFlushDenormal flush;
    _MM_SET_ROUNDING_MODE(_MM_ROUND_UP);
  }
  EXPECT_EQ(_MM_GET_ROUNDING_MODE(), unsigned{_MM_ROUND_UP});
  EXPECT_TRUE(FlushesResults());
  EXPECT_FALSE(FlushesOperands());
  std::fesetround(FE_TONEAREST);
  marchkit_set_flush_denormal(0);
}
#endif

TEST(Kernels, LeaveTheModeAlone) {
  const ScopedFlushDenormal flush;
  const float in = 1.5f;
  uint16_t out = 0;
  marchkit_convert(MARCHKIT_F16, &out, MARCHKIT_F32, &in, 1);
  EXPECT_EQ(out, 0x3e00);
  EXPECT_EQ(marchkit_get_flush_denormal(), 1);
}

}  // namespace
}  // namespace marchkit
