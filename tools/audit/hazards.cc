#include "tools/audit/hazards.h"

#include <algorithm>
#include <set>
#include <string_view>

#include "toolchain/support/demangle.h"
#include "toolchain/support/text.h"

namespace marchkit::audit {
namespace {

// glibc sets this much static TLS aside for optional use by all dlopened
// libraries together (the tunable glibc.rtld.optional_static_tls).
constexpr uint64_t kSpareStaticTls = 512;

bool IsExported(const Symbol& symbol) { return symbol.defined() && symbol.binding != STB_LOCAL; }

// Whether a symbol belongs to the C++ runtime or to one of its templates.
bool IsRuntimeName(std::string_view name) {
  if (name.starts_with("__cxa_") || name.starts_with("__gxx_")) return true;
  if (!ConsumePrefix(name, "_Z")) return false;
  // Past what marks a vtable, a guard variable, a nested name or a const method.
  name.remove_prefix(std::min(name.find_first_not_of("GVTICZNKRO"), name.size()));
  if (name.starts_with("SS") || name.starts_with("SN")) name.remove_prefix(1);
  return name.starts_with('S') || name.starts_with("9__gnu_cxx") ||
         name.starts_with("10__cxxabiv1");
}

bool HasExecutableStack(const ElfFile& file) {
  const Segment* stack = file.FindSegment(PT_GNU_STACK);
  // Without the segment, x86 assumes the worst.
  return stack != nullptr ? (stack->flags & PF_X) != 0 : IsX8664(file);
}

uint64_t InitialExecTlsBytes(const ElfFile& file, const Dynamic& dynamic) {
  const Segment* tls = file.FindSegment(PT_TLS);
  if (tls == nullptr) return 0;
  if (!IsX8664(file)) return (dynamic.Value(DT_FLAGS) & DF_STATIC_TLS) != 0 ? tls->memory_size : 0;
  // One such variable of its own puts the library's whole block there.
  const bool has_own = std::ranges::any_of(dynamic.relocations, [&](const Relocation& relocation) {
    return relocation.type == R_X86_64_TPOFF64 && relocation.symbol < dynamic.symbols.size() &&
           (relocation.symbol == 0 || dynamic.symbols[relocation.symbol].defined());
  });
  return has_own ? tls->memory_size : 0;
}

// Returns 0 unless the library holds the runtime itself, and not only instances of its templates.
size_t ExportedRuntimeSymbols(const Dynamic& dynamic) {
  const std::string_view soname = dynamic.String(DT_SONAME);
  if (soname.starts_with("libstdc++") || soname.starts_with("libc++")) return 0;
  size_t count = 0;
  bool has_runtime = false;
  for (const Symbol& symbol : dynamic.symbols) {
    if (!IsExported(symbol) || !IsRuntimeName(symbol.name)) continue;
    ++count;
    has_runtime |= symbol.name == "__gxx_personality_v0" || symbol.name == "_ZSt9terminatev";
  }
  return has_runtime ? count : 0;
}

// Stripping leaves the message with which the service gives up, in every version of glibc.
bool HoldsNameService(const ElfFile& file) {
  uint64_t total = 0;
  for (const Segment& segment : file.segments) {
    if (segment.type != PT_LOAD) continue;
    total += segment.bytes.size();
    if (total > 2 * file.size) break;  // The segments overlap by more than their shared pages.
    if (Contains(segment.bytes, "llegal status in __nss_next")) return true;
  }
  return false;
}

// UPX signs the space after its program headers. Where that has been wiped, the layout remains: no
// sections, no libraries, and an empty segment to unpack into that is larger than the packed code.
bool IsPacked(Bytes bytes, const ElfFile& file) {
  if (!file.sections.empty()) return false;
  if (Contains(bytes.substr(0, 1024), "UPX!") ||
      Contains(bytes.substr(bytes.size() - std::min<size_t>(bytes.size(), 64)), "UPX!"))
    return true;
  const auto is_room = [&](const Segment& segment) {
    return segment.type == PT_LOAD && segment.offset == 0 && (segment.flags & PF_W) != 0 &&
           segment.memory_size > segment.bytes.size() + file.size;
  };
  return file.FindSegment(PT_DYNAMIC) == nullptr && std::ranges::any_of(file.segments, is_room);
}

bool IsSystemFolder(std::string_view folder) {
  return folder.starts_with("/lib") || folder.starts_with("/usr/") || folder.starts_with("/opt/");
}

void AddSearchPath(const Linking& linking, std::vector<Warning>& warnings) {
  const std::string list = linking.runpath.value_or(linking.rpath);
  if (list.empty()) return;
  std::vector<std::string> strays;
  for (const std::string_view entry : Pieces(list, ":")) {
    if (entry.starts_with("$ORIGIN") || entry.starts_with("${ORIGIN}") || IsSystemFolder(entry))
      continue;
    strays.push_back(entry.starts_with('/') ? std::string(entry)
                     : entry.empty()        ? "the current folder"
                                            : Cat(entry, " in the current folder"));
  }
  if (strays.empty()) return;
  strays.resize(std::min<size_t>(strays.size(), 3));
  warnings.push_back({"search-path", Cat("Its ", linking.runpath ? "RUNPATH" : "RPATH",
                                         " makes the loader look in ", Join(strays, " and "),
                                         ", where anyone may have put a library on the target "
                                         "machine. Keep only entries that start with $ORIGIN.")});
}

}  // namespace

std::vector<Warning> LoadingHazards(Bytes bytes, const ElfFile& file, const Linking& linking) {
  std::vector<Warning> warnings;
  if (IsPacked(bytes, file)) {
    warnings.push_back({"packed",
                        "It is packed, as by UPX, so only the code that unpacks it was examined. "
                        "Audit it before it is packed, or after upx -d."});
  }
  AddSearchPath(linking, warnings);
  const auto is_small = [](const Segment& segment) {
    return segment.type == PT_LOAD && segment.alignment < 0x10000;
  };
  if ((file.machine == EM_AARCH64 || file.machine == EM_PPC64) &&
      std::ranges::any_of(file.segments, is_small)) {
    warnings.push_back(
        {"page-size",
         "It is aligned for pages of less than 64 KB, so it cannot load on a kernel with that page "
         "size, such as those of RHEL 7 and 8. Link with -Wl,-z,max-page-size=65536."});
  }
  return warnings;
}

std::vector<Warning> ProgramHazards(const ElfFile& file) {
  if (file.FindSegment(PT_INTERP) != nullptr || !HoldsNameService(file)) return {};
  return {
      {"static-name-service",
       "It is fully static and holds the name service of glibc (NSS), which getpwuid, getgrnam, "
       "getaddrinfo, glob and the like use. A look-up loads the installed NSS "
       "libraries, and can crash unless they are of the same glibc. Link without -static, or "
       "make sure that it looks up no user, group or host."}};
}

std::vector<Warning> LibraryHazards(const ElfFile& file, const Dynamic& dynamic,
                                    bool flushes_denormals) {
  std::vector<Warning> warnings;
  if (HasExecutableStack(file)) {
    warnings.push_back({"executable-stack",
                        "It asks for an executable stack, so glibc 2.41 and later will not dlopen "
                        "it. Link with -Wl,-z,noexecstack."});
  }
  if (flushes_denormals) {
    warnings.push_back({"flushes-denormals",
                        "Loading it makes its host flush denormals to zero. Link without "
                        "-ffast-math and -Ofast."});
  }
  if (const uint64_t bytes = InitialExecTlsBytes(file, dynamic); bytes > kSpareStaticTls) {
    warnings.push_back(
        {"static-tls",
         Cat("It has ", bytes,
             " bytes of initial-exec TLS, so dlopen can fail with the error: cannot allocate "
             "memory in static TLS block. Use -ftls-model=global-dynamic.")});
  }
  if (const size_t count = ExportedRuntimeSymbols(dynamic); count > 0) {
    warnings.push_back(
        {"exports-cxx-runtime",
         Cat("It exports ", count,
             " symbols of its static libstdc++, which can mix with those of its host. Link "
             "with a version script, or -Wl,--exclude-libs,ALL.")});
  }
  return warnings;
}

std::vector<std::string> StringAbis(const Dynamic& dynamic) {
  std::set<std::string> abis;
  for (const Symbol& symbol : dynamic.symbols) {
    const std::string_view name = symbol.name;
    if (!IsExported(symbol) || !name.starts_with("_Z") || IsRuntimeName(name)) continue;
    if (Contains(name, "St7__cxx11") || Contains(name, "B5cxx11")) {
      abis.insert("cxx11");
    } else if (Contains(name, "St3__112basic_string")) {
      abis.insert("libc++");
    } else if (Contains(name, "Ss") || Contains(name, "SbI") || Contains(name, "St4listI")) {
      // Those letters may also be part of an identifier.
      const std::string text = Demangle(name) + " ";
      for (const std::string_view type :
           {"std::string ", "std::string,", "std::string)", "std::string>", "std::string&",
            "std::string*", "std::basic_string<", "std::list<"}) {
        if (Contains(text, type)) abis.insert("old");
      }
    }
  }
  return {abis.begin(), abis.end()};
}

}  // namespace marchkit::audit
