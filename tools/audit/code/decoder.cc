#include "tools/audit/code/decoder.h"

#include <array>
#include <string>
#include <utility>

#include "Zydis/Decoder.h"
#include "Zydis/MetaInfo.h"
#include "toolchain/support/text.h"

namespace marchkit::audit {
namespace {

// Zydis's ISA sets whose names are not those of an extension.
constexpr std::pair<std::string_view, std::string_view> kRenamedSets[] = {
    {"AMD CLFSH CMOV FAT_NOP FCMOV FCOMI FXSAVE FXSAVE64 I186 I286PROTECTED I286REAL I386 I486 "
     "I486REAL I86 LONGMODE PAUSE PENTIUMMMX PENTIUMREAL PPRO RDPMC SSE SSE2 SSE2MMX SSEMXCSR "
     "SSE_PREFETCH X87",
     ""},
    {"AMD_INVLPGB HRESET MCOMMIT MSRLIST PBNDKB PCOMMIT PCONFIG SGX_ENCLV SMAP SMX SNP SVM TDX "
     "VMFUNC VTX WRMSRNS",
     "system"},
    {"ADOX_ADCX", "adx"},
    {"AMD3DNOW", "3dnow"},
    {"AVX2GATHER", "avx2"},
    {"AVX512_GFNI", "avx512f gfni"},
    {"AVX512_VAES", "avx512f vaes"},
    {"AVX512_VPCLMULQDQ", "avx512f vpclmulqdq"},
    {"AVXAES", "avx aes"},
    {"AVX_GFNI", "avx gfni"},
    {"BMI1", "bmi"},
    {"CMPXCHG16B", "cx16"},
    {"ICACHE_PREFETCH", "prefetchi"},
    {"KEYLOCKER_WIDE", "keylocker"},
    {"LAHF", "sahf"},
    {"PADLOCK_ACE PADLOCK_PHE PADLOCK_PMM PADLOCK_RNG", "padlock"},
    {"PCLMULQDQ", "pclmul"},
    {"PREFETCHWT1 PREFETCH_NOP", "prefetchw"},
    {"RDWRFSGS", "fsgsbase"},
    {"SSE3X87", "sse3"},
    {"SSE4", "sse4.1"},
    {"SSSE3MMX", "ssse3"},
};

struct Tables {
  Tables() {
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    ZydisDecoderEnableMode(&decoder, ZYDIS_DECODER_MODE_MINIMAL, ZYAN_TRUE);
    for (size_t set = 0; set < needs.size(); ++set) {
      needs[set] = NeedsOfIsaSet(ZydisISASetGetString(static_cast<ZydisISASet>(set)));
    }
  }

  ZydisDecoder decoder = {};
  std::array<Extensions, ZYDIS_ISA_SET_MAX_VALUE + 1> needs;
  const Extensions tzcnt = ExtensionsNamed("tzcnt");
  const Extensions xgetbv = ExtensionsNamed("xgetbv");
  const Extensions pclmul = ExtensionsNamed("pclmul");
};

Extensions Needs(const Tables& tables, const ZydisDecodedInstruction& decoded) {
  const Extensions& of_set = tables.needs[decoded.meta.isa_set];
  switch (decoded.mnemonic) {
    case ZYDIS_MNEMONIC_TZCNT:
      // An old CPU runs it as BSF, so compilers emit it for plain x86-64.
      return tables.tzcnt;
    case ZYDIS_MNEMONIC_XGETBV:
      return tables.xgetbv;
    case ZYDIS_MNEMONIC_VPCLMULQDQ:
      return of_set | tables.pclmul;
    case ZYDIS_MNEMONIC_NOP:
      return {};
    default:
      return of_set;
  }
}

Kind KindOf(const ZydisDecodedInstruction& decoded) {
  switch (decoded.mnemonic) {
    case ZYDIS_MNEMONIC_NOP:
    case ZYDIS_MNEMONIC_INT3:
      return Kind::kPadding;
    case ZYDIS_MNEMONIC_CALL:
      return Kind::kCall;
    case ZYDIS_MNEMONIC_JMP:
      return Kind::kJump;
    case ZYDIS_MNEMONIC_LEA:
      return Kind::kAddress;
    case ZYDIS_MNEMONIC_RET:
      return Kind::kReturn;
    case ZYDIS_MNEMONIC_HLT:
    case ZYDIS_MNEMONIC_UD1:
    case ZYDIS_MNEMONIC_UD2:
      return Kind::kTrap;
    case ZYDIS_MNEMONIC_CPUID:
      return Kind::kCpuid;
    case ZYDIS_MNEMONIC_LDMXCSR:
    case ZYDIS_MNEMONIC_VLDMXCSR:
      return Kind::kLoadMxcsr;
    default:
      break;
  }
  switch (decoded.meta.category) {
    case ZYDIS_CATEGORY_COND_BR:
      return Kind::kBranch;
    case ZYDIS_CATEGORY_IO:
    case ZYDIS_CATEGORY_IOSTRINGOP:
      return Kind::kPortAccess;
    default:
      return Kind::kOther;
  }
}

}  // namespace

Extensions NeedsOfIsaSet(std::string_view name) {
  Extensions needs;
  if (name.starts_with("AVX512")) {
    // The 128- and 256-bit forms need VL as well, but for those that have no other ("128N").
    if (name.ends_with("_128") || name.ends_with("_256")) needs = ExtensionsNamed("avx512vl");
    name = name.substr(0, name.rfind('_'));
  }
  for (const auto& [sets, extensions] : kRenamedSets) {
    if (HasField(sets, name)) {
      return needs | ExtensionsNamed(extensions);
    }
  }
  return needs | ExtensionsNamed(name);
}

std::optional<Instruction> Decode(Bytes bytes, uint64_t address) {
  static const Tables tables;
  ZydisDecodedInstruction decoded;
  if (ZYAN_FAILED(ZydisDecoderDecodeInstruction(&tables.decoder, nullptr, bytes.data(),
                                                bytes.size(), &decoded))) {
    // Zydis lacks VIA's later instructions, which OpenSSL holds.
    const bool is_padlock = bytes.size() >= 4 && (bytes.starts_with("\xf3\x0f\xa6") ||
                                                  bytes.starts_with("\xf3\x0f\xa7"));
    return is_padlock
               ? std::optional<Instruction>({.length = 4, .needs = ExtensionsNamed("padlock")})
               : std::nullopt;
  }
  Instruction instruction = {
      .length = decoded.length, .kind = KindOf(decoded), .needs = Needs(tables, decoded)};
  const uint64_t next = address + decoded.length;
  const auto& raw = decoded.raw;
  if (raw.imm[0].is_relative != 0) {
    instruction.target = next + raw.imm[0].value.u;
  } else {
    instruction.immediate = raw.imm[0].value.u;
  }
  if (raw.disp.size == 32 && raw.modrm.mod == 0 && raw.modrm.rm == 5) {
    instruction.memory = next + raw.disp.value;
  } else if (raw.disp.size == 32) {
    instruction.displacement = raw.disp.value;
  }
  return instruction;
}

}  // namespace marchkit::audit
