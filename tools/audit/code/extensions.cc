#include "tools/audit/code/extensions.h"

#include "toolchain/runtime/cpu_models.h"
#include "toolchain/support/text.h"
#include "tools/audit/code/cpu_lists.h"

namespace marchkit::audit {
namespace {

constexpr std::string_view kUnrequired =
    "3dnow amx-bf16 amx-fp16 amx-int8 amx-tile avx512-4fmaps avx512-4vnniw avx512er avx512pf "
    "avx512vp2intersect keylocker padlock rao-int sha512 sm3 sm4 "
    // Arm's. It shares aes and sm4 with x86-64.
    "flagm lor mte pauth rcpc2 sb sha2 sme sve2-bitperm sve2-crypto unknown";

constexpr std::string_view kExempt =
    "cet cldemote clflushopt clwb clzero enqcmd fsgsbase invpcid lwp monitor monitorx movdir mpx "
    "pku prefetchi prefetchw pt rdpid rdpru rdrand rdseed rdtscp rtm serialize sgx system "
    "tsx-ldtrk tzcnt uintr waitpkg xgetbv xsave xsavec xsaveopt xsaves";

const std::vector<std::string>& AllNames() {
  static const auto* const names = [] {
    auto* all = new std::vector<std::string>;
#define MARCHKIT_X(name, title, features) std::string_view(features),
    for (const std::string_view list : {MARCHKIT_ARCHITECTURES(MARCHKIT_X) kUnrequired, kExempt}) {
#undef MARCHKIT_X
      for (const std::string_view name : Fields(list)) all->emplace_back(name);
    }
    return all;
  }();
  return *names;
}

}  // namespace

std::optional<Extensions> FindExtension(std::string_view name) {
  const std::string text(name);
  for (size_t i = 0; i < AllNames().size(); ++i) {
    if (marchkit_same_name(text.c_str(), AllNames()[i].c_str()) != 0) return Extensions().set(i);
  }
  return std::nullopt;
}

Extensions ExtensionsNamed(std::string_view names) {
  Extensions extensions;
  for (const std::string_view name : Fields(names, " ")) {
    const std::optional<Extensions> found = FindExtension(name);
    extensions |= found ? *found : ExtensionsNamed("unknown");
  }
  return extensions;
}

std::vector<std::string> NamesOf(const Extensions& extensions) {
  std::vector<std::string> names;
  for (size_t i = 0; i < AllNames().size(); ++i) {
    if (extensions[i]) names.push_back(AllNames()[i]);
  }
  return names;
}

const Extensions& Exempt() {
  static const Extensions exempt = ExtensionsNamed(kExempt);
  return exempt;
}

const Extensions& Harmless() {
  static const Extensions harmless =
      ExtensionsNamed("cet cldemote mpx prefetchi prefetchw tzcnt xgetbv");
  return harmless;
}

}  // namespace marchkit::audit
