// What a file asks of the loader, and what it offers to other files.

#ifndef MARCHKIT_TOOLS_AUDIT_LINKING_H_
#define MARCHKIT_TOOLS_AUDIT_LINKING_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "toolchain/support/elf/dynamic.h"
#include "toolchain/support/elf/file.h"
#include "toolchain/support/elf/notes.h"
#include "tools/audit/system/abis.h"
#include "tools/audit/system/platforms.h"

namespace marchkit::audit {

struct Library {
  std::string name;
  std::string shipped_as;  // Its path, if the loader finds it among the audited files.
  std::string outside;     // Where the loader finds it here, if that will not be shipped.
};

struct Version {
  std::string library;
  std::string name;
  std::vector<std::string> symbols;
};

// A symbol that another file has to define.
struct Import {
  std::string name;
  std::string library, version;  // Both are empty for a symbol without a version.
  bool weak = false;
};

// Something that only some loaders accept, such as a kind of relocation.
struct Requirement {
  std::string subject;  // What goes after "needs".
  std::string message;
  AbiSet lacking;
};

// The symbols that a file defines. It keeps hashes, since large libraries have megabytes of names.
class Exports {
 public:
  Exports() = default;
  explicit Exports(const Dynamic& dynamic);

  // Adds the global symbols of an object file, or those of another member of an archive.
  void Add(const ElfFile& object);
  void Add(const Exports& other);
  // Has to follow the last Add.
  void Sort();

  // Whether glibc's loader binds a reference here. `version` is empty for a reference without one.
  bool Binds(std::string_view name, std::string_view version) const;

  // The loader only warns if a library defines no version at all.
  bool Accepts(std::string_view version) const;

  // Without this table, the loader aborts at a symbol that was linked to a version of the file's.
  bool has_version_table() const { return has_version_table_; }

 private:
  struct Entry {
    size_t name = 0;
    size_t version = 0;  // 0 for none.
    bool by_name = true;
  };

  std::vector<Entry> entries_;
  std::vector<size_t> versions_;
  bool has_version_table_ = false;
};

struct Linking {
  const Platform* platform = &kX8664;
  std::string soname;
  std::vector<Library> libraries;  // A program's interpreter is the last.
  std::string interpreter;
  std::string rpath;
  std::optional<std::string> runpath;
  bool skips_default_folders = false;
  std::vector<Version> versions;
  std::vector<Import> imports;
  Exports exports;
  std::vector<Requirement> requirements;
  bool is_python_module = false;
  bool has_host_symbols = false;  // As in Notes.
};

Linking ReadLinking(const ElfFile& file, const Dynamic& dynamic, const Notes& notes,
                    bool is_program);

// Whether a library's or an interpreter's name is musl's.
bool IsMusl(std::string_view name);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_LINKING_H_
