#include "tools/audit/binding.h"

#include <algorithm>
#include <optional>
#include <set>
#include <string_view>

#include "toolchain/support/demangle.h"
#include "toolchain/support/text.h"
#include "tools/audit/system/systems.h"

namespace marchkit::audit {
namespace {

using Kind = Refusal::Kind;
using Object = Process::Object;

// Until this release, the search for a symbol with a version ends at the library that it was linked
// to. Later loaders go on.
constexpr int kFirstLenientGlibc = 30;

bool IsPythonName(std::string_view name) {
  return name.starts_with("Py") || name.starts_with("_Py");
}

// Collects a file's refusals from all the processes that it is in.
class Refusals {
 public:
  void Add(Refusal refusal) {
    if (refusal.abis.none()) return;
    const auto [known, is_new] = all_.try_emplace({refusal.kind, refusal.subject}, refusal);
    known->second.abis |= refusal.abis;
  }

  std::vector<Refusal> List() const {
    std::vector<Refusal> list;
    for (const auto& [key, refusal] : all_) list.push_back(refusal);
    return list;
  }

 private:
  std::map<std::pair<Kind, std::string>, Refusal> all_;
};

class Binder {
 public:
  Binder(const Survey& survey, const Limits& limits)
      : survey_(survey),
        limits_(limits),
        bindings_(survey.files.size()),
        refusals_(survey.files.size()) {
    for (const Process& process : survey.processes) {
      for (const Object& object : process.scope) {
        if (object.file && survey.files[process.root].is_program())
          hosts_[process.origin].insert(*object.file);
      }
    }
    for (const Facts& facts : survey.files) {
      if (!facts.linked()) objects_.Add(facts.linking.exports);
    }
    objects_.Sort();
  }

  std::vector<Binding> Run() && {
    for (const Process& process : survey_.processes) {
      systems_ = &Systems::Of(*survey_.files[process.root].linking.platform);
      process_ = &process;
      for (const Object& object : process.scope) {
        if (object.file) BindObject(object, *object.file);
      }
    }
    for (size_t i = 0; i < survey_.files.size(); ++i) {
      const Facts& facts = survey_.files[i];
      if (facts.for_gpu) continue;
      systems_ = &Systems::Of(*facts.linking.platform);
      AddOwn(facts, refusals_[i]);
      if (!facts.linked()) AddUnlinked(facts.linking, refusals_[i]);
      bindings_[i].refusals = refusals_[i].List();
    }
    return std::move(bindings_);
  }

 private:
  // The libraries that a file names, as they are loaded in this process.
  using Needs = std::map<std::string_view, const Object*>;

  void AddOwn(const Facts& facts, Refusals& refusals) const {
    refusals.Add({Kind::kLoader, facts.machine,
                  Cat("Some policies are not defined for ", facts.machine, "."),
                  ~systems_->Covering()});
    for (const Requirement& requirement : facts.linking.requirements) {
      refusals.Add({Kind::kLoader, requirement.subject, requirement.message, requirement.lacking,
                    !requirement.subject.starts_with("Linux")});
    }
  }

  // What an object's other symbols come from is for its link to say. A newer C++ runtime, for one,
  // can be linked in, but a newer glibc cannot.
  void AddUnlinked(const Linking& linking, Refusals& refusals) const {
    std::set<std::pair<std::string_view, std::string_view>> seen;
    for (const Import& import : linking.imports) {
      if (!seen.emplace(import.name, import.version).second) continue;
      const std::optional<Systems::Anywhere> known = systems_->DefiningAnywhere(import.name);
      if (!known || !known->of_glibc || objects_.Binds(import.name, "") ||
          IsProvided(limits_, import.name))
        continue;
      const AbiSet having =
          import.version.empty()
              ? known->abis | systems_->Defining(kNonshared, import.name, "").value_or(AbiSet())
              : systems_->Versioning("", import.version);
      refusals.Add(SymbolRefusal(import, ~having, true));
    }
  }

  static Refusal SymbolRefusal(const Import& import, const AbiSet& lacking, bool of_glibc) {
    return {Kind::kSymbol,
            import.version.empty() ? import.name : Cat(import.name, "@", import.version), "",
            lacking, of_glibc};
  }

  void BindObject(const Object& object, size_t file) {
    const Linking& linking = survey_.files[file].linking;
    Needs needs;
    std::vector<std::optional<size_t>> key = {file};
    for (size_t i = 0; i < object.needs.size(); ++i) {
      const Object& library = process_->scope[object.needs[i]];
      needs[linking.libraries[i].name] = &library;
      key.push_back(library.file);
    }
    // Most of the work depends only on the file's own libraries, so it is done once.
    const auto [open, is_new] = open_imports_.try_emplace(key);
    if (is_new) {
      for (const auto& [name, library] : needs)
        BindLibrary(linking, std::string(name), *library, refusals_[file]);
      for (size_t i = 0; i < linking.versions.size(); ++i) BindVersion(file, i, needs);
      for (const Import& import : linking.imports) {
        Forbid(import, needs, refusals_[file]);
        if (!IsSettled(import, needs)) open->second.push_back(&import);
      }
    }
    for (const Import* import : open->second) BindImport(*import, file, needs);
  }

  void BindLibrary(const Linking& linking, const std::string& name, const Object& library,
                   Refusals& refusals) const {
    if (library.file) {
      if (survey_.files[*library.file].kind == "shared library" || library.name.empty()) return;
      refusals.Add({Kind::kShipped, name, Cat("The shipped ", name, " is not a shared library."),
                    ~AbiSet()});
    } else if (IsMusl(name)) {
      refusals.Add({Kind::kLoader, "musl", "It is linked against musl, not glibc.",
                    ~systems_->Promising(name)});
    } else if (name == "libc.so.6" && !linking.skips_default_folders) {
      refusals.Add({Kind::kLoader, "glibc", "It is linked against glibc, not musl.",
                    ~systems_->Promising(name)});
    } else if (name == linking.interpreter) {
      refusals.Add(
          {Kind::kLoader, name,
           Cat("Its interpreter is ", name, "; glibc has it at ", linking.platform->loader, "."),
           name == linking.platform->loader ? ~WithGlibc() : ~AbiSet()});
    } else if (!IsProvided(limits_, name)) {
      refusals.Add({Kind::kLibrary, name, "", ~systems_->Promising(name)});
      if (!linking.skips_default_folders || library.of_host) return;
      refusals.Add({Kind::kLoader, "the default folders",
                    "It is linked with -z nodefaultlib, so system libraries are not found.",
                    WithGlibc()});
    }
  }

  void BindVersion(size_t file, size_t index, const Needs& needs) {
    const Version& version = survey_.files[file].linking.versions[index];
    const auto library = needs.find(version.library);
    if (const auto shipped = library == needs.end() ? std::nullopt : library->second->file) {
      if (survey_.files[*shipped].linking.exports.Accepts(version.name)) return;
      refusals_[file].Add(
          {Kind::kShipped, version.name,
           Cat("The shipped ", version.library, " lacks the version ", version.name, "."),
           WithGlibc()});
    } else if (!IsProvided(limits_, version.library)) {
      const AbiSet lacking = ~systems_->Versioning(version.library, version.name);
      bindings_[file].system_versions[index] = lacking;
      refusals_[file].Add({Kind::kVersion, version.name, "", lacking});
    }
  }

  void Forbid(const Import& import, const Needs& needs, Refusals& refusals) const {
    if (import.weak) return;
    for (const auto& [name, abis] : systems_->Forbidden(import.name)) {
      const auto library = needs.find(name);
      if (library == needs.end() || library->second->file || IsProvided(limits_, std::string(name)))
        continue;
      refusals.Add({Kind::kSymbol, import.name, "", abis});
    }
  }

  // Whether one of the file's own libraries defines a symbol, on every system that loads the file.
  bool IsSettled(const Import& import, const Needs& needs) const {
    if (import.version.empty()) {
      return import.weak || std::ranges::any_of(needs, [&](const auto& need) {
               return need.second->file && Defining(*need.second, import).any();
             });
    }
    const auto named = needs.find(import.library);
    return named != needs.end() &&
           (~Defining(*named->second, import) & ~Excused(import, *named->second)).none();
  }

  // The ABIs for which the lack of a symbol's library or version is reported instead.
  AbiSet Excused(const Import& import, const Object& named) const {
    if (named.file)
      return survey_.files[*named.file].linking.exports.Accepts(import.version) ? AbiSet()
                                                                                : ~AbiSet();
    if (IsProvided(limits_, named.name)) return ~AbiSet();
    return (import.weak ? AbiSet() : ~systems_->Versioning(named.name, import.version)) |
           ~systems_->Promising(named.name) | WithMusl();
  }

  AbiSet Defining(const Object& object, const Import& import) const {
    const bool is_named = !import.version.empty() && object.name == import.library;
    if (object.file) {
      const Exports& exports = survey_.files[*object.file].linking.exports;
      if (!exports.Binds(import.name, import.version)) return {};
      return is_named && !exports.has_version_table() ? WithMusl() : ~AbiSet();
    }
    const std::optional<AbiSet> abis = systems_->Defining(object.name, import.name, import.version);
    if (!abis) return is_named ? ~AbiSet() : AbiSet();
    if (abis->none()) return {};
    return IsProvided(limits_, object.name) ? ~AbiSet() : *abis;
  }

  // Whether a library is loaded of which only the name is known. It may define any symbol that is
  // not a system library's, and may load any of those.
  bool HasUnknownLibrary() const {
    return std::ranges::any_of(process_->scope, [&](const Object& object) {
      return !object.file && !systems_->Describes(object.name);
    });
  }

  bool HostDefines(const Import& import, const Facts& facts) const {
    if (IsProvided(limits_, import.name) || IsProvided(limits_, Demangle(import.name))) return true;
    if (survey_.files[process_->root].is_program() || !import.version.empty()) return false;
    if (facts.linking.has_host_symbols || (process_->in_python && IsPythonName(import.name)))
      return true;
    const auto hosts = hosts_.find(process_->origin);
    return hosts != hosts_.end() && std::ranges::any_of(hosts->second, [&](size_t file) {
             return survey_.files[file].linking.exports.Binds(import.name, "");
           });
  }

  void BindImport(const Import& import, size_t file, const Needs& needs) {
    const auto need = needs.find(import.library);
    const Object* named = need == needs.end() ? nullptr : need->second;
    AbiSet found, stopped;
    for (const Object& object : process_->scope) {
      // A program's own copy of a variable is not where its value comes from.
      if (object.file != file) found |= Defining(object, import) & ~stopped;
      if (&object == named) stopped = ~found & WithGlibc(0, kFirstLenientGlibc);
    }
    AbiSet lacking = import.weak ? stopped : ~found;
    if (named != nullptr) lacking &= ~Excused(import, *named);
    const Facts& facts = survey_.files[file];
    if (lacking.none() || HostDefines(import, facts)) return;

    if (named != nullptr && named->file) {
      refusals_[file].Add({Kind::kShipped, import.name,
                           Cat("The shipped ", import.library, " lacks ", Demangle(import.name),
                               "@", import.version, "."),
                           lacking});
      return;
    }
    const std::optional<Systems::Anywhere> known = systems_->DefiningAnywhere(import.name);
    const bool is_part = std::ranges::count(limits_.underlinked, facts.path) > 0;
    if (import.version.empty() && (is_part || HasUnknownLibrary())) {
      if (!known) return;
      lacking &= ~known->abis;
    }
    if (known || !import.version.empty()) {
      refusals_[file].Add(SymbolRefusal(import, lacking, !known || known->of_glibc));
    } else {
      refusals_[file].Add({Kind::kUndefined, import.name, "", lacking});
    }
  }

  const Survey& survey_;
  const Limits& limits_;
  std::vector<Binding> bindings_;
  std::vector<Refusals> refusals_;
  std::map<size_t, std::set<size_t>> hosts_;  // By origin: the programs, and what they load.
  Exports objects_;                           // Of all the files that are not linked yet.
  std::map<std::vector<std::optional<size_t>>, std::vector<const Import*>> open_imports_;
  const Systems* systems_ = nullptr;
  const Process* process_ = nullptr;
};

}  // namespace

std::vector<Binding> Bind(const Survey& survey, const Limits& limits) {
  return Binder(survey, limits).Run();
}

}  // namespace marchkit::audit
