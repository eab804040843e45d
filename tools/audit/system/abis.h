// The distributions and policies that a file can be held to.

#ifndef MARCHKIT_TOOLS_AUDIT_SYSTEM_ABIS_H_
#define MARCHKIT_TOOLS_AUDIT_SYSTEM_ABIS_H_

#include <bitset>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "toolchain/support/status.h"

namespace marchkit::audit {

// Each bit stands for the ABI at that place in Abis(). So one audit judges a file for all of them.
using AbiSet = std::bitset<128>;

// Numbers such as 3.4.19, which compare as versions do.
using Numbers = std::vector<int>;

struct Abi {
  enum class Kind : uint8_t { kBaseline, kManylinux, kMusllinux, kDistribution };

  std::string name;
  Kind kind;
  int release;  // The minor number of its glibc or musl.
  // The highest version in each family. A policy has a list of versions instead.
  Numbers glibcxx, cxxabi, gcc;
  Numbers kernel;
  // False for a wheel's tag between two of auditwheel's policies: the older one, with a newer
  // glibc.
  bool listed = true;

  bool is_distribution() const { return kind == Kind::kDistribution; }
  bool is_policy() const { return kind == Kind::kManylinux || kind == Kind::kMusllinux; }
  bool has_glibc() const { return kind != Kind::kMusllinux; }
  AbiSet bit() const;
};

// `baseline`, the policies, and then each distribution's releases, from old to new.
std::span<const Abi> Abis();

StatusOr<const Abi*> FindAbi(std::string_view text);

AbiSet AbisWhere(const auto& holds) {
  AbiSet set;
  for (size_t i = 0; i < Abis().size(); ++i) set[i] = holds(Abis()[i]);
  return set;
}

// Those whose glibc or musl has a minor number from `first` until `gone`.
inline constexpr int kNever = 99;
AbiSet WithGlibc(int first = 0, int gone = kNever);
AbiSet WithMusl(int first = 0, int gone = kNever);

// Returns the minor number of the oldest glibc that is not among those that lack something. That is
// 0 if the oldest has it, and kNever if none has.
int OldestGlibcWithout(const AbiSet& lacking);

// A symbol version of one of the libraries that ABIs describe.
struct KnownVersion {
  std::string_view family;  // "GLIBC" for GLIBC_2.17.
  // Empty for a name that no release is known to have, such as GLIBC_PRIVATE.
  Numbers number;
};

// Returns nothing for a version of any other library.
std::optional<KnownVersion> ParseVersion(std::string_view name);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_SYSTEM_ABIS_H_
