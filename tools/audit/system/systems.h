// Says which ABIs have a library, a version or a symbol, on one platform.

#ifndef MARCHKIT_TOOLS_AUDIT_SYSTEM_SYSTEMS_H_
#define MARCHKIT_TOOLS_AUDIT_SYSTEM_SYSTEMS_H_

#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "tools/audit/system/abis.h"
#include "tools/audit/system/platforms.h"

namespace marchkit::audit {

// The names under which the tables have musl, and what the linker copies from glibc into a file.
inline constexpr std::string_view kMusl = "libc.so";
inline constexpr std::string_view kNonshared = "libc_nonshared.a";

class Systems {
 public:
  static const Systems& Of(const Platform& platform);

  // Policies are defined for some platforms only.
  AbiSet Covering() const { return covering_; }

  AbiSet Promising(std::string_view library) const;

  // Whether the tables have a library's symbols. Of libGL, for one, they know only the name.
  bool Describes(std::string_view library) const;

  // A version of a library that an ABI does not promise is not held against it: that library is.
  AbiSet Versioning(std::string_view library, std::string_view version) const;

  // Those in which a reference binds to a library. `version` is empty for a reference without one.
  // If the tables cannot tell, as for a version newer than they are, there is no result.
  std::optional<AbiSet> Defining(std::string_view library, std::string_view name,
                                 std::string_view version) const;

  // Those in which a reference without a version binds to any library, and whether it is glibc's.
  struct Anywhere {
    AbiSet abis;
    bool of_glibc = false;
  };
  std::optional<Anywhere> DefiningAnywhere(std::string_view name) const;

  // By library, the policies that forbid a symbol, since only some of their systems have it.
  std::map<std::string_view, AbiSet> Forbidden(std::string_view name) const;

  // What a library loads in turn.
  std::vector<std::string_view> Dependencies(std::string_view library) const;

 private:
  struct Definition {
    std::string_view library;
    std::string_view version;  // Empty for none.
    AbiSet abis;
    AbiSet by_name;  // Those of `abis` in which a reference needs no version.
  };

  explicit Systems(const Platform& platform);
  void AddPolicies();
  void AddSymbols();
  AbiSet Reaching(std::string_view version) const;
  std::string_view TableName(std::string_view library) const;

  const Platform& platform_;
  AbiSet covering_;
  std::map<std::string_view, AbiSet> allowed_libraries_;
  std::map<std::string_view, AbiSet> allowed_versions_;
  std::map<std::string_view, std::map<std::string_view, AbiSet>> forbidden_;
  std::unordered_multimap<std::string_view, Definition> symbols_;
  std::set<std::string_view> libraries_;  // Those with a table for this very platform.
  std::set<std::string_view> versions_;   // All that these tables have.
};

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_SYSTEM_SYSTEMS_H_
