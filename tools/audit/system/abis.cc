#include "tools/audit/system/abis.h"

#include <algorithm>
#include <array>
#include <climits>
#include <set>
#include <utility>

#include "toolchain/support/text.h"
#include "tools/audit/system/tables.h"
#include "tools/cli/names.h"

namespace marchkit::audit {
namespace {

struct Row {
  const char* name;
  int glibc;
  const char *glibcxx, *cxxabi, *gcc, *kernel;
};

constexpr Row kBaseline = {"baseline", 17, "3.4.19", "1.3.7", "4.2.0", "3.10"};
constexpr Row kDistributions[] = {
#include "tools/audit/system/distributions.inc"
};

constexpr std::pair<std::string_view, std::string_view> kAliases[] = {
    {"manylinux1", "manylinux_2_5"},
    {"manylinux2010", "manylinux_2_12"},
    {"manylinux2014", "manylinux_2_17"}};

// Versions that are not numbered as the others, and the number that came with each.
constexpr std::pair<std::string_view, std::string_view> kNamedVersions[] = {
    {"GLIBC_ABI_DT_RELR", "GLIBC_2.36"},
    {"GLIBC_ABI_DT_X86_64_PLT", "GLIBC_2.43"},
    {"GLIBC_ABI_GNU2_TLS", "GLIBC_2.43"},
    {"CXXABI_TM_1", "CXXABI_1.3.6"},
    {"CXXABI_FLOAT128", "CXXABI_1.3.9"}};

// Returns nothing unless the text is numbers with dots between them.
Numbers ParseNumbers(std::string_view text) {
  Numbers numbers;
  for (const std::string_view piece : Pieces(text, ".")) {
    const std::optional<uint64_t> part = ParseUnsigned(piece);
    if (!part || *part > INT_MAX) return {};
    numbers.push_back(*part);
  }
  return numbers;
}

Abi FromRow(const Row& row, Abi::Kind kind) {
  return {row.name,
          kind,
          row.glibc,
          ParseNumbers(row.glibcxx),
          ParseNumbers(row.cxxabi),
          ParseNumbers(row.gcc),
          ParseNumbers(row.kernel)};
}

// A policy's kernel is the oldest of any distribution that installs its wheels.
Numbers OldestKernel(int glibc) {
  if (glibc < 12) return {2, 6, 18};  // CentOS 5.
  if (glibc < 17) return {2, 6, 32};  // CentOS 6.
  Numbers oldest = {INT_MAX};
  for (const Row& row : kDistributions) {
    if (row.glibc >= glibc) oldest = std::min(oldest, ParseNumbers(row.kernel));
  }
  return oldest;
}

std::vector<Abi> MakeAbis() {
  std::set<std::string> listed;
  for (const Group& group : PolicyTable()) {
    if (group.key[0] == "policy") listed.insert(Cat(group.key[2], "_", group.words[0]));
  }
  std::vector<Abi> abis = {FromRow(kBaseline, Abi::Kind::kBaseline)};
  for (int glibc = 5; glibc <= std::ranges::max(kDistributions, {}, &Row::glibc).glibc; ++glibc) {
    const std::string name = Cat("manylinux_2_", glibc);
    abis.push_back({name,
                    Abi::Kind::kManylinux,
                    glibc,
                    {},
                    {},
                    {},
                    OldestKernel(glibc),
                    listed.contains(name)});
  }
  // musl's loader does not look at the kernel.
  for (int musl = 1; listed.contains(Cat("musllinux_1_", musl)); ++musl) {
    abis.push_back({Cat("musllinux_1_", musl), Abi::Kind::kMusllinux, musl, {}, {}, {}, {INT_MAX}});
  }
  for (const Row& row : kDistributions) abis.push_back(FromRow(row, Abi::Kind::kDistribution));
  return abis;
}

// The binding of each symbol asks for these.
const AbiSet& Since(int release, bool glibc) {
  static const auto sets = [] {
    std::array<std::array<AbiSet, 2>, kNever + 1> all;
    for (const Abi& abi : Abis()) {
      for (int since = 0; since <= abi.release; ++since) all[since][abi.has_glibc()] |= abi.bit();
    }
    return all;
  }();
  return sets[release][glibc];
}

}  // namespace

AbiSet Abi::bit() const { return AbiSet().set(this - Abis().data()); }

std::span<const Abi> Abis() {
  static const auto* const abis = new std::vector(MakeAbis());
  return *abis;
}

StatusOr<const Abi*> FindAbi(std::string_view text) {
  ConsumeSuffix(text, "_x86_64");  // As in a wheel's tag.
  for (const auto& [alias, name] : kAliases) {
    if (Squash(text) == alias) text = name;
  }
  std::vector<std::string> names;
  for (const Abi& abi : Abis()) names.push_back(abi.name);
  const StatusOr<size_t> index = FindName("ABI", text, names);
  if (!index.ok()) return index.status();
  return &Abis()[*index];
}

AbiSet WithGlibc(int first, int gone) { return Since(first, true) & ~Since(gone, true); }

AbiSet WithMusl(int first, int gone) { return Since(first, false) & ~Since(gone, false); }

int OldestGlibcWithout(const AbiSet& lacking) {
  bool is_oldest = true;
  for (const Abi& abi : Abis()) {
    if (abi.kind != Abi::Kind::kManylinux) continue;
    if ((lacking & abi.bit()).none()) return is_oldest ? 0 : abi.release;
    is_oldest = false;
  }
  return kNever;
}

std::optional<KnownVersion> ParseVersion(std::string_view name) {
  for (const auto& [named, numbered] : kNamedVersions) {
    if (name == named) name = numbered;
  }
  for (const std::string_view family : {"GLIBC", "GLIBCXX", "CXXABI", "GCC", "ZLIB", "LIBATOMIC"}) {
    std::string_view rest = name;
    if (!ConsumePrefix(rest, family) || !ConsumePrefix(rest, "_")) continue;
    // Other architectures have series of their own, numbered as the main one.
    for (const std::string_view series : {"ARM_", "LDBL_", "IEEE128_"}) {
      ConsumePrefix(rest, series);
    }
    return KnownVersion{family, ParseNumbers(rest)};
  }
  return std::nullopt;
}

}  // namespace marchkit::audit
