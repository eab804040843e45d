#include "tools/audit/code/aarch64/decoder.h"

#include <algorithm>

#include "tools/audit/code/aarch64/table.h"
#include "tools/audit/code/aarch64/words.h"

namespace marchkit::audit::aarch64 {
namespace {

constexpr uint32_t kNop = 0xd503201f;
constexpr uint32_t kReturn = 0xd65f03c0;
constexpr Encoding kBranchOrSystem = {0x1c000000, 0x14000000};
constexpr Encoding kUndefined = {0xffff0000, 0};

const Extensions& System() {
  static const Extensions system = ExtensionsNamed("system");
  return system;
}

// GCC's and LLVM's helpers all start so, and the flag says whether the kernel reports LSE:
//
//   adrp x16, flag;  ldrb w16, [x16, :lo12:flag];  cbz w16, 1f;  an LSE instruction;  ret;  1:
bool IsOutlineAtomic(Bytes bytes) {
  static const Extensions lse = ExtensionsNamed("lse");
  if ((WordAt(bytes, 4) & 0xffc003ff) != 0x39400210 || WordAt(bytes, 8) != 0x34000070) return false;
  const Extensions* needs = NeedsOf(WordAt(bytes, 12));
  return Rd(WordAt(bytes)) == 16 && needs != nullptr && *needs == lse &&
         WordAt(bytes, 16) == kReturn;
}

// LLVM takes any register in MRS and MSR, and any operation in SYS.
void ReadSystem(uint32_t word, Instruction& instruction) {
  // NZCV, FPCR, FPSR, TPIDR_EL0, TPIDRRO_EL0, CTR_EL0, DCZID_EL0, CNTFRQ_EL0 and CNTVCT_EL0.
  constexpr uint16_t kOfAnyCpu[] = {0xda10, 0xda20, 0xda21, 0xde82, 0xde83,
                                    0xd801, 0xd807, 0xdf00, 0xdf02};
  // DC ZVA, IC IVAU, DC CVAC, DC CVAU and DC CIVAC.
  constexpr uint16_t kCacheOperations[] = {0x5ba1, 0x5ba9, 0x5bd1, 0x5bd9, 0x5bf1};
  const uint16_t which = Field(word, 5, 16);
  const bool reads = Field(word, 21, 1) != 0;
  if (reads && which >> 7 == 0x180) {
    // MIDR_EL1 and the ID registers, which the kernel answers for.
    instruction.kind = Kind::kCpuid;
  } else if (!reads && which == 0xda20) {
    instruction.kind = Kind::kSetFloatMode;
  }
  if (instruction.needs.none() && std::ranges::count(kOfAnyCpu, which) == 0 &&
      std::ranges::count(kCacheOperations, which) == 0) {
    instruction.needs = System();
  }
}

void ReadBranchOrSystem(uint32_t word, uint64_t address, Instruction& instruction) {
  const auto set = [&](Kind kind, int lowest = 0, int width = 0) {
    instruction.kind = kind;
    if (width > 0) instruction.target = address + 4 * SignedField(word, lowest, width);
  };
  if (Encoding{0x7c000000, 0x14000000}.Has(word)) {  // B and BL.
    set(word >> 31 != 0 ? Kind::kCall : Kind::kJump, 0, 26);
  } else if (Encoding{0x7e000000, 0x34000000}.Has(word) || word >> 24 == 0x54) {  // CBZ and B.cond.
    set(Kind::kBranch, 5, 19);
  } else if (Encoding{0x7e000000, 0x36000000}.Has(word)) {  // TBZ.
    set(Kind::kBranch, 5, 14);
  } else if (word >> 25 == 0x6b) {  // BR, BLR and RET, with or without authentication.
    const uint32_t which = Field(word, 21, 3);
    set(which == 0 ? Kind::kJump : which == 1 ? Kind::kCall : Kind::kReturn);
  } else if (word >> 21 == 0x6a1 || word >> 21 == 0x6a2) {  // BRK and HLT.
    set(Kind::kTrap);
  } else if (word == kNop) {
    set(Kind::kPadding);
  } else if (Encoding{0xfffff1ff, 0xd503417f}.Has(word)) {  // SMSTART.
    instruction.needs = ExtensionsNamed("sme");
  } else if (word >> 22 == 0x354 && (Field(word, 19, 2) != 0 || Field(word, 12, 4) == 4)) {
    ReadSystem(word, instruction);
  }
}

}  // namespace

std::optional<Instruction> Decode(Bytes bytes, uint64_t address) {
  const uint32_t word = WordAt(bytes);
  const Extensions* needs = NeedsOf(word);
  if (bytes.size() < 4 || address % 4 != 0) return std::nullopt;
  // Beside UDF, the words with which Valgrind and Go trap.
  if (kUndefined.Has(word) || word == 0xffffffff || word == 0xbea71700) {
    return {{.length = 4, .kind = Kind::kUndefined, .needs = {}}};
  }
  if (needs == nullptr) return std::nullopt;
  Instruction instruction = {.length = 4, .needs = *needs};
  if (kBranchOrSystem.Has(word)) {
    ReadBranchOrSystem(word, address, instruction);
  } else if (kAdr.Has(word) || kAdrp.Has(word)) {
    // All five count as one instruction, which an old CPU passes over.
    if (IsOutlineAtomic(bytes)) return {{.length = 20, .needs = {}}};
    if (kAdrp.Has(word)) return instruction;
    instruction.kind = Kind::kAddress;
    instruction.memory = AddressOf(word, address);
  } else if (kLoadLiteral.Has(word)) {
    instruction.memory = address + 4 * SignedField(word, 5, 19);
  } else if (kMoveZero.Has(word)) {
    instruction.immediate = uint64_t{Field(word, 5, 16)} << 16 * Field(word, 21, 2);
  } else if (Encoding{0xffdf9c10, 0xe1000000}.Has(word) ||
             Encoding{0xffe0f800, 0x04205800}.Has(word)) {
    // LDR and STR of ZA, and ADDSVL. With these alone libgcc and glibc save SME's state, which they
    // do only where there is some. Code that computes with SME has others.
    instruction.needs = System();
  }
  // In an object, a field that is still to be relocated points at its own instruction.
  if (instruction.memory == address) instruction.memory = 0;
  return instruction;
}

}  // namespace marchkit::audit::aarch64
