#include "tools/audit/code/x86_64/decoder.h"

#include <array>
#include <string>
#include <utility>
#include <vector>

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
      return Kind::kSetFloatMode;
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

// Where a number lies in an instruction.
struct Field {
  uint8_t offset = 0, size = 0;
  bool is_signed = false, is_relative = false;
};

// All of an instruction but its numbers.
struct Shape {
  Extensions needs;
  uint8_t length = 0;
  uint8_t opening = 0;  // How many bytes decide the shape, or 0 if the numbers may too.
  Kind kind = Kind::kOther;
  Field immediate, displacement;
};

std::optional<Shape> ShapeOf(Bytes bytes) {
  static const Tables tables;
  ZydisDecodedInstruction decoded;
  Shape shape;
  if (ZYAN_FAILED(ZydisDecoderDecodeInstruction(&tables.decoder, nullptr, bytes.data(),
                                                bytes.size(), &decoded))) {
    // Zydis lacks VIA's later instructions, which OpenSSL holds.
    if (bytes.size() < 4 ||
        !(bytes.starts_with("\xf3\x0f\xa6") || bytes.starts_with("\xf3\x0f\xa7")))
      return std::nullopt;
    shape.needs = ExtensionsNamed("padlock");
    shape.length = 4;
    return shape;
  }
  const auto& raw = decoded.raw;
  shape.needs = Needs(tables, decoded);
  shape.length = decoded.length;
  shape.kind = KindOf(decoded);
  shape.immediate = {raw.imm[0].offset, static_cast<uint8_t>(raw.imm[0].size / 8),
                     raw.imm[0].is_signed != 0, raw.imm[0].is_relative != 0};
  if (raw.disp.size == 32)
    shape.displacement = {raw.disp.offset, 4, true, raw.modrm.mod == 0 && raw.modrm.rm == 5};
  if (decoded.encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY) {
    shape.opening = raw.disp.size != 0     ? raw.disp.offset
                    : raw.imm[0].size != 0 ? raw.imm[0].offset
                                           : decoded.length;
  }
  return shape;
}

uint64_t Read(Bytes bytes, const Field& field) {
  if (field.size == 0) return 0;
  Cursor in(bytes, field.offset);
  return field.is_signed ? in.Signed(field.size) : in.Unsigned(field.size);
}

Instruction Fill(const Shape& shape, Bytes bytes, uint64_t address) {
  Instruction instruction = {.length = shape.length, .kind = shape.kind, .needs = shape.needs};
  const uint64_t next = address + shape.length;
  const uint64_t immediate = Read(bytes, shape.immediate),
                 displacement = Read(bytes, shape.displacement);
  shape.immediate.is_relative ? instruction.target = next + immediate
                              : instruction.immediate = immediate;
  shape.displacement.is_relative ? instruction.memory = next + displacement
                                 : instruction.displacement = displacement;
  return instruction;
}

// The shapes seen so far, in a tree with a level for each byte. A program has few, and to look one
// up is several times as fast as to decode it.
class Shapes {
 public:
  const Shape* Find(Bytes bytes) const {
    uint16_t entry = 0;
    for (const char byte : bytes) {
      entry = branches_[entry][static_cast<uint8_t>(byte)];
      if (entry == 0) return nullptr;
      if (entry < kLeaf) continue;
      const Shape& shape = shapes_[entry - kLeaf];
      return shape.length <= bytes.size() ? &shape : nullptr;
    }
    return nullptr;
  }

  void Add(Bytes bytes, const Shape& shape) {
    if (shape.opening == 0 || shapes_.size() >= kLeaf || branches_.size() >= kMostBranches) return;
    uint16_t entry = 0;
    for (const uint8_t byte : bytes.substr(0, shape.opening - 1)) {
      if (branches_[entry][byte] == 0) {
        branches_[entry][byte] = branches_.size();
        branches_.emplace_back();
      }
      entry = branches_[entry][byte];
      if (entry >= kLeaf) return;
    }
    branches_[entry][static_cast<uint8_t>(bytes[shape.opening - 1])] = kLeaf + shapes_.size();
    shapes_.push_back(shape);
  }

 private:
  // An entry is 0 for nothing, a branch's number, or this plus a shape's.
  static constexpr uint16_t kLeaf = 0x8000;
  static constexpr size_t kMostBranches = 8192;

  std::vector<std::array<uint16_t, 256>> branches_{1};
  std::vector<Shape> shapes_;
};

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
  thread_local Shapes shapes;
  if (const Shape* known = shapes.Find(bytes)) return Fill(*known, bytes, address);
  const std::optional<Shape> shape = ShapeOf(bytes);
  if (!shape) return std::nullopt;
  shapes.Add(bytes, *shape);
  return Fill(*shape, bytes, address);
}

}  // namespace marchkit::audit
