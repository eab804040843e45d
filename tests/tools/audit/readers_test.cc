#include <algorithm>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "Zydis/Decoder.h"
#include "Zydis/MetaInfo.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/process.h"
#include "toolchain/support/demangle.h"
#include "toolchain/support/elf/eh_frame.h"
#include "tools/audit/code/x86_64/decoder.h"
#include "tools/audit/inspect.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

namespace marchkit::audit {
namespace {

using namespace std::string_literals;  // NOLINT(google-build-using-namespace)

std::vector<std::string> Seeds() {
  std::vector<std::string> seeds;
  for (const std::string& path : test::Split(test::Variable("SEEDS")))
    seeds.push_back(test::ReadFile(path));
  return seeds;
}

TEST(Readers, SurviveMutations) {
  constexpr uint64_t kEdges[] = {0, 1, 0xff, 0xffff, 0x7fffffff, 0xffffffff, ~0ull >> 1, ~0ull};
  std::mt19937_64 random(5);
  int audited = 0, refused = 0;
  for (const std::string& seed : Seeds()) {
    for (int round = 0; round < 1500; ++round) {
      std::string bytes = seed;
      for (uint64_t edits = 1 + random() % 8; edits > 0; --edits) {
        // Headers are at the two ends.
        const size_t near = random() % (random() % 2 == 0 ? std::min<size_t>(2048, bytes.size() - 8)
                                                          : bytes.size() - 8);
        const size_t at = (random() % 2 == 0 ? near : bytes.size() - 8 - near) & ~size_t{1};
        const uint64_t value = random() % 2 == 0 ? kEdges[random() % 8] : random() % bytes.size();
        const size_t width = size_t{1} << random() % 4;
        bytes.replace(at, width, reinterpret_cast<const char*>(&value), width);
      }
      LLVMFuzzerTestOneInput(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
      if (IsElf(bytes)) ++(InspectElf(bytes).ok() ? audited : refused);
    }
  }
  EXPECT_GT(audited, 300);
  EXPECT_GT(refused, 300);
}

TEST(Readers, RefuseEveryTruncatedElfFile) {
  for (const std::string& seed : Seeds()) {
    if (!IsElf(seed)) continue;
    EXPECT_TRUE(InspectElf(seed).ok());
    // The last fields of a section header are not needed.
    for (size_t size = 0; size < seed.size() - 20; size += 7) {
      ASSERT_FALSE(InspectElf(Bytes(seed).substr(0, size)).ok()) << size;
    }
  }
}

TEST(EhFrame, ReadsEntriesWithEachKindOfAddress) {
  const std::string frames =
      // At 0: a common entry with a personality routine, for PC-relative 4-byte addresses.
      "\x15\0\0\0\0\0\0\0\x01zPLR\0\x01\x78\x10\x07\x9b\1\2\3\4\x1b\x1b"s +
      // At 25: its function starts 33 bytes before this entry's address field.
      "\x0c\0\0\0\x1d\0\0\0\xdf\xff\xff\xff\x40\0\0\0"s +
      // At 41: a common entry for absolute addresses, and at 54 its function.
      "\x09\0\0\0\0\0\0\0\x01\0\x01\x78\x10"s +
      "\x14\0\0\0\x11\0\0\0\0\x50\0\0\0\0\0\0\x08\0\0\0\0\0\0\0"s +
      // An entry whose common entry does not exist.
      "\x0c\0\0\0\x05\0\0\0\0\0\0\0\x40\0\0\0"s;
  EXPECT_THAT(ParseEhFrame(frames, 0x1000),
              testing::ElementsAre(Extent{0x1000, 0x40}, Extent{0x5000, 8}));
}

TEST(Decoder, KnowsEveryIsaSetOfZydis) {
  for (int set = ZYDIS_ISA_SET_INVALID + 1; set <= ZYDIS_ISA_SET_MAX_VALUE; ++set) {
    const std::string name = ZydisISASetGetString(static_cast<ZydisISASet>(set));
    // Knights Corner's instructions are decoded only on request.
    if (name.starts_with("KNC")) continue;
    EXPECT_THAT(NamesOf(NeedsOfIsaSet(name)), testing::Not(testing::Contains("unknown"))) << name;
  }
}

TEST(Decoder, AgreesWithZydisOnBytesThatItHasSeenTheStartOf) {
  ZydisDecoder decoder;
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  std::mt19937 random(1);
  std::string bytes(15, '\0');
  for (int i = 0; i < 200000; ++i) {
    for (size_t j = random() % 6; j < bytes.size(); ++j) bytes[j] = static_cast<char>(random());
    const Bytes some = Bytes(bytes).substr(0, 1 + random() % bytes.size());
    ZydisDecodedInstruction theirs;
    const bool is_valid = ZYAN_SUCCESS(
        ZydisDecoderDecodeInstruction(&decoder, nullptr, some.data(), some.size(), &theirs));
    const std::optional<Instruction> ours = Decode(some, 0x1000);
    ASSERT_EQ(ours.has_value(), is_valid) << testing::PrintToString(some);
    if (!ours) continue;
    const auto& number = theirs.raw.imm[0];
    ASSERT_EQ(ours->length, theirs.length) << testing::PrintToString(some);
    ASSERT_EQ(number.is_relative ? ours->target - 0x1000 - ours->length : ours->immediate,
              number.value.u);
  }
}

TEST(Demangle, GivesUpOnANameThatDoublesAgainAndAgain) {
  EXPECT_EQ(Demangle("_Z1f1AIiiES_IS0_S0_E"), "f(A<int, int>, A<A<int, int>, A<int, int> >)");
  std::string bomb = "_Z1f1AIiiE";
  for (const char previous : std::string("0123456789ABCDEFGHIJKLMNOPQRSTUVWXY")) {
    bomb += "S_IS"s + previous + "_S" + previous + "_E";
  }
  EXPECT_EQ(Demangle(bomb), bomb);
  EXPECT_EQ(Demangle("i"), "i");
}

}  // namespace
}  // namespace marchkit::audit
