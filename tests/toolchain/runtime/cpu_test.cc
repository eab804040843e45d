#include <cpuid.h>

#include <cstring>
#include <map>
#include <random>
#include <string>
#include <utility>

#include "gtest/gtest.h"
#include "toolchain/runtime/cpu_detect.h"
#include "toolchain/runtime/cpu_models.h"

namespace {

// A made-up CPU, in the terms of Clang's <cpuid.h> rather than of our table.
class Detector : public testing::Test {
 protected:
  Detector() {
    leaves_ = {{{0, 0}, {0x24, 0, 0, 0}}};
    xcr0_ = 0x800e7;
    Leaf(1).ecx = bit_OSXSAVE;
  }

  static marchkit_cpuid_result& Leaf(uint32_t leaf, uint32_t subleaf = 0) {
    return leaves_[{leaf, subleaf}];
  }

  static marchkit_cpu_registers Registers() {
    return {[](uint32_t leaf, uint32_t subleaf) { return Leaf(leaf, subleaf); },
            [] {
              EXPECT_NE(Leaf(1).ecx & bit_OSXSAVE, 0u) << "XGETBV would fault";
              return xcr0_;
            }};
  }

  static marchkit_cpu Detect(marchkit_features wanted = MARCHKIT_ALL_FEATURES) {
    return marchkit_cpu_detect(Registers(), wanted);
  }

  static inline std::map<std::pair<uint32_t, uint32_t>, marchkit_cpuid_result> leaves_;
  static inline uint32_t xcr0_;
};

TEST_F(Detector, ReadsEachFeatureFromItsOwnBit) {
  Leaf(7).eax = 1;
  uint32_t *basic = &Leaf(1).ecx, *extended = &Leaf(0x80000001).ecx;
  uint32_t *ebx = &Leaf(7).ebx, *ecx = &Leaf(7).ecx, *edx = &Leaf(7).edx;
  uint32_t *eax1 = &Leaf(7, 1).eax, *edx1 = &Leaf(7, 1).edx;
#define ROW(id, word)                    \
  {                                      \
    MARCHKIT_FEATURE(id), word, bit_##id \
  }
  // clang-format off
  const std::tuple<marchkit_features, uint32_t*, uint32_t> rows[] = {
      ROW(SSE3, basic), ROW(SSSE3, basic), ROW(SSE4_1, basic), ROW(SSE4_2, basic),
      ROW(POPCNT, basic), ROW(MOVBE, basic), ROW(AES, basic), ROW(PCLMUL, basic), ROW(AVX, basic),
      ROW(F16C, basic), ROW(FMA, basic), ROW(LZCNT, extended), ROW(TBM, extended),
      ROW(FMA4, extended), ROW(XOP, extended), ROW(BMI, ebx), ROW(BMI2, ebx), ROW(ADX, ebx),
      ROW(SHA, ebx), ROW(AVX2, ebx), ROW(AVX512F, ebx), ROW(AVX512CD, ebx), ROW(AVX512BW, ebx),
      ROW(AVX512DQ, ebx), ROW(AVX512VL, ebx), ROW(AVX512IFMA, ebx), ROW(GFNI, ecx), ROW(VAES, ecx),
      ROW(VPCLMULQDQ, ecx), ROW(AVX512VBMI, ecx), ROW(AVX512VBMI2, ecx), ROW(AVX512VNNI, ecx),
      ROW(AVX512BITALG, ecx), ROW(AVX512VPOPCNTDQ, ecx), ROW(AVX512FP16, edx), ROW(AVXVNNI, eax1),
      ROW(AVXIFMA, eax1), ROW(AVX512BF16, eax1), ROW(AVXVNNIINT8, edx1), ROW(AVXNECONVERT, edx1),
      ROW(AVXVNNIINT16, edx1), ROW(APXF, edx1),
      {MARCHKIT_FEATURE(CX16), basic, bit_CMPXCHG16B},
      {MARCHKIT_FEATURE(SAHF), extended, bit_LAHF_LM},
      {MARCHKIT_FEATURE(SSE4A), extended, bit_SSE4a},
  };
  // clang-format on
  marchkit_features covered = MARCHKIT_FEATURE(AVX10_2);
  for (const auto& [feature, word, bit] : rows) {
    *word ^= bit;
    EXPECT_EQ(Detect().usable, feature);
    EXPECT_EQ(Detect(feature).usable, feature);
    EXPECT_EQ(Detect(~feature).usable, 0u);
    *word ^= bit;
    covered |= feature;
  }
  EXPECT_EQ(covered, MARCHKIT_ALL_FEATURES);
}

TEST_F(Detector, ReadsAvx10AsAVersion) {
  Leaf(7).eax = 1;
  Leaf(7, 1).edx = bit_AVX10;
  for (const uint32_t version : {1, 2, 3, 255}) {
    Leaf(0x24).ebx = version;
    EXPECT_EQ(Detect().usable, version >= 2 ? MARCHKIT_FEATURE(AVX10_2) : 0) << version;
  }
}

TEST_F(Detector, CountsFeaturesWithoutSavedRegistersAsDisabled) {
  Leaf(1).ecx |= bit_AVX | bit_POPCNT;
  Leaf(7).ebx = bit_AVX512F;
  xcr0_ = 0x7;
  EXPECT_EQ(Detect().disabled, MARCHKIT_FEATURE(AVX512F));
  Leaf(1).ecx &= ~bit_OSXSAVE;
  EXPECT_EQ(Detect().disabled, MARCHKIT_FEATURE(AVX) | MARCHKIT_FEATURE(AVX512F));
  EXPECT_EQ(Detect().usable, MARCHKIT_FEATURE(POPCNT));
}

TEST_F(Detector, IgnoresLeavesAboveTheHighest) {
  Leaf(7) = {0, 0, 0, 0};
  Leaf(7, 1) = {~0u, ~0u, ~0u, ~0u};
  EXPECT_EQ(Detect().usable, 0u);
  Leaf(7) = Leaf(7, 1);
  Leaf(0).eax = 6;
  EXPECT_EQ(Detect().usable, 0u);
}

TEST_F(Detector, TidiesTheBrand) {
  char brand[49];
  marchkit_cpu_brand(Registers(), brand);
  EXPECT_STREQ(brand, "");
  Leaf(0x80000000).eax = 0x80000004;
  std::memcpy(&Leaf(0x80000002), "  Old   \033CPU    ", 16);
  marchkit_cpu_brand(Registers(), brand);
  EXPECT_STREQ(brand, "Old CPU");
}

TEST(ThisCpu, AgreesWithTheCompilersOwnDetector) {
  const marchkit_features usable =
      marchkit_cpu_detect(marchkit_this_cpu(), MARCHKIT_ALL_FEATURES).usable;
#define CHECK(id, name) \
  EXPECT_EQ((usable & MARCHKIT_FEATURE(id)) != 0, __builtin_cpu_supports(name) != 0) << (name)
  CHECK(SSSE3, "ssse3");
  CHECK(SSE4_2, "sse4.2");
  CHECK(SSE4A, "sse4a");
  CHECK(AVX, "avx");
  CHECK(AVX2, "avx2");
  CHECK(FMA, "fma");
  CHECK(BMI2, "bmi2");
  CHECK(AVX512F, "avx512f");
  CHECK(VPCLMULQDQ, "vpclmulqdq");
}

std::string Best(const char* vendor, marchkit_features usable) {
  marchkit_cpu cpu = {usable, 0, {}};
  std::memcpy(cpu.vendor, vendor, sizeof cpu.vendor);
  return marchkit_cpu_best(&cpu)->name;
}

marchkit_features Of(const char* name) { return marchkit_cpu_find(name)->features; }

TEST(Best, GoesByFeaturesThenVendor) {
  EXPECT_EQ(Best("AuthenticAMD", 0), "x86-64");
  EXPECT_EQ(Best("GenuineIntel", Of("nehalem")), "nehalem");
  EXPECT_EQ(Best("AuthenticAMD", Of("nehalem")), "x86-64-v2");
  EXPECT_EQ(Best("GenuineIntel", Of("haswell") | MARCHKIT_FEATURE(AES)), "haswell");
  EXPECT_EQ(Best("GenuineIntel", Of("haswell") & ~MARCHKIT_FEATURE(BMI)), "ivybridge");
  EXPECT_EQ(Best("HygonGenuine", Of("znver1")), "znver1");
  EXPECT_EQ(Best("AuthenticAMD", Of("znver4")), "znver4");
}

TEST(Best, KnowsIntelsRecentCpus) {
  EXPECT_EQ(Best("GenuineIntel", Of("alderlake")), "alderlake");
  EXPECT_EQ(Best("GenuineIntel", Of("arrowlake") | MARCHKIT_FEATURE(AVXVNNIINT16)), "arrowlake");
  EXPECT_EQ(Best("GenuineIntel", Of("graniterapids")), "sapphirerapids");
  // Zen 5 has all of Alder Lake's features.
  EXPECT_EQ(Best("AuthenticAMD", Of("znver5")), "znver5");
  EXPECT_EQ(Best("GenuineIntel", Of("arrowlake") | Of("skylake-avx512")), "skylake-avx512");
}

TEST(Best, AlwaysRunsAndIsNeverOutdone) {
  std::mt19937_64 random(4);
  for (int i = 0; i < 10000; ++i) {
    const marchkit_features usable =
        marchkit_cpu_models[random() % MARCHKIT_CPU_MODEL_COUNT].features ^
        (uint64_t{1} << random() % MARCHKIT_FEATURE_COUNT | uint64_t{1} << random() % 64);
    const marchkit_features best = Of(Best("GenuineIntel", usable).c_str());
    ASSERT_EQ(best & ~usable, 0u);
    for (const marchkit_cpu_model& other : marchkit_cpu_models) {
      const bool runs = (other.features & ~usable) == 0;
      ASSERT_FALSE(runs && (best & ~other.features) == 0 && other.features != best) << other.name;
    }
  }
}

TEST(Find, TakesNamesAsPeopleTypeThem) {
  EXPECT_STREQ(marchkit_cpu_find(" Skylake_AVX512\r\n")->name, "skylake-avx512");
  EXPECT_STREQ(marchkit_cpu_find("Sandy Bridge")->name, "sandybridge");
  EXPECT_STREQ(marchkit_cpu_find("prescott")->name, "nocona");
  EXPECT_EQ(marchkit_cpu_find("haswel"), nullptr);
  EXPECT_EQ(marchkit_cpu_find(""), nullptr);
}

}  // namespace
