#include "tools/audit/search.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "toolchain/support/text.h"
#include "tools/audit/system/systems.h"

namespace marchkit::audit {
namespace {

namespace fs = std::filesystem;

// What Python's interpreter has loaded before it imports anything.
constexpr std::string_view kPythonLibraries = "libpthread.so.0 libdl.so.2 libutil.so.1 libm.so.6";

// One entry of a search path. $LIB and $PLATFORM differ between systems, so an entry has a path for
// each, and serves only if all of them do.
using Entry = std::vector<fs::path>;

std::string Replaced(std::string text, std::string_view token, std::string_view value) {
  for (const std::string& form : {Cat("${", token, "}"), Cat("$", token)}) {
    for (size_t at = 0; (at = text.find(form, at)) != text.npos; at += value.size()) {
      text.replace(at, form.size(), value);
    }
  }
  return text;
}

// Returns nothing for a path that does not lead to shipped files.
Entry Expand(std::string_view text, const fs::path& origin, const Tree& tree,
             const Platform& platform) {
  std::string start;
  if (ConsumePrefix(text, "$ORIGIN") || ConsumePrefix(text, "${ORIGIN}")) {
    start = origin;
  } else if (!tree.installed() || !text.starts_with('/')) {
    return {};
  }
  if (!Contains(text, '$')) return {Cat(start, text)};
  std::set<fs::path> paths;
  for (const std::string& lib :
       {Cat(platform.wide ? "lib64" : "lib"), Cat("lib/", platform.triplet)}) {
    // glibc 2.26 to 2.36 call newer Intel CPUs haswell.
    for (const std::string_view cpu :
         {platform.name, &platform == &kX8664 ? "haswell" : platform.name}) {
      paths.insert(start + Replaced(Replaced(std::string(text), "LIB", lib), "PLATFORM", cpu));
    }
  }
  return {paths.begin(), paths.end()};
}

class Loader {
 public:
  Loader(Survey& survey, size_t root, Home home, const OpenFile& open)
      : survey_(survey),
        home_(std::move(home)),
        open_(open),
        platform_(*survey.files[root].linking.platform) {
    process_.root = root;
    process_.origin = home_.origin;
  }

  // Loads breadth first.
  Process Load() && {
    const Facts& root = survey_.files[process_.root];
    is_musl_ = std::ranges::any_of(root.linking.libraries, IsMusl, &Library::name);
    if (!root.is_program()) AddHost(home_.in_wheel || root.linking.is_python_module);
    AddFile("", process_.root, home_.folders, std::nullopt);
    for (size_t next = 0; next < process_.scope.size(); ++next) {
      if (const std::optional<size_t> file = process_.scope[next].file) {
        for (size_t i = 0; i < survey_.files[*file].linking.libraries.size(); ++i) {
          const size_t place = Need(next, *file, i);
          process_.scope[next].needs.push_back(place);
        }
        continue;
      }
      const bool of_host = process_.scope[next].of_host;
      for (const std::string_view name :
           Systems::Of(platform_).Dependencies(process_.scope[next].name)) {
        AddSystem(name, of_host);
      }
    }
    return std::move(process_);
  }

 private:
  struct Search {
    std::vector<fs::path> origins;
    std::vector<Entry> entries;
    bool is_runpath = false;
    std::optional<size_t> loaded_by;
  };

  void AddHost(bool in_python) {
    process_.in_python = in_python;
    for (const std::string_view name : Fields(in_python ? kPythonLibraries : ""))
      AddSystem(name, true);
    for (const std::string_view name : {std::string_view("libc.so.6"), kMusl})
      AddSystem(name, true);
  }

  size_t AddSystem(std::string_view name, bool of_host = false) {
    const auto [known, is_new] = by_name_.emplace(name, process_.scope.size());
    if (is_new) process_.scope.push_back({std::string(name), std::nullopt, {}, of_host});
    return known->second;
  }

  size_t AddFile(const std::string& name, size_t file, const std::vector<fs::path>& origins,
                 std::optional<size_t> loaded_by) {
    const auto [known, is_new] = by_file_.emplace(file, process_.scope.size());
    const size_t place = known->second;
    const Linking& linking = survey_.files[file].linking;
    by_name_.emplace(name, place);
    if (!is_new) return place;
    // The root is the file to be judged, even if it is glibc itself.
    if (!loaded_by) by_name_.erase(linking.soname);
    by_name_.emplace(linking.soname, place);
    process_.scope.push_back({name, file, {}});
    Search& search = searches_[place] = {origins, {}, linking.runpath.has_value(), loaded_by};
    const std::string list = linking.runpath.value_or(linking.rpath);
    std::set<Entry> seen;
    for (const fs::path& origin : origins) {
      for (const std::string_view text : Fields(list, ":")) {
        Entry entry = Expand(text, origin, *home_.tree, platform_), real;
        for (const fs::path& path : entry) real.push_back(home_.tree->Find(path).real);
        const bool exists =
            !entry.empty() && home_.tree->Find(entry[0]).type == Tree::Node::Type::kFolder;
        if (exists && seen.insert(real).second) search.entries.push_back(std::move(entry));
      }
    }
    return place;
  }

  // RUNPATH serves one file. RPATH also serves what the file loads, unless that has a RUNPATH. For
  // musl, both are RPATH.
  std::vector<Entry> Candidates(size_t place, const std::string& name) const {
    const Search& own = searches_.at(place);
    std::vector<Entry> candidates;
    if (Contains(name, '/')) {
      for (const fs::path& origin : own.origins)
        candidates.push_back(Expand(name, origin, *home_.tree, platform_));
      return candidates;
    }
    for (const Search* search = &own;; search = &searches_.at(*search->loaded_by)) {
      if (search == &own || !search->is_runpath || is_musl_) {
        candidates.insert(candidates.end(), search->entries.begin(), search->entries.end());
      }
      if (!search->loaded_by || (own.is_runpath && !is_musl_)) break;
    }
    if (home_.tree->installed()) {
      for (const fs::path folder : {"/lib", "/usr/lib", "/usr/local/lib"}) {
        candidates.insert(candidates.end(), {{folder / platform_.triplet}, {folder}});
      }
    }
    for (Entry& entry : candidates) {
      for (fs::path& path : entry) path /= name;
    }
    return candidates;
  }

  // Returns the file that all of an entry's paths lead to, or else the first of those files.
  std::optional<size_t> Try(const Entry& entry, size_t file, size_t library) {
    std::optional<size_t> first;
    for (const fs::path& path : entry) {
      const Tree::Found found = home_.tree->Find(path);
      if (found.type != Tree::Node::Type::kFile) return std::nullopt;
      if (!found.shipped) {
        survey_.files[file].linking.libraries[library].outside = found.real;
        return std::nullopt;
      }
      const std::optional<size_t> opened = open_(home_, path, found);
      // The loader passes over a library for another machine.
      if (!opened || survey_.files[*opened].linking.platform != &platform_) return std::nullopt;
      if (!first) first = opened;
    }
    return first;
  }

  size_t Need(size_t place, size_t file, size_t library) {
    const std::string name = survey_.files[file].linking.libraries[library].name;
    if (!by_name_.contains(name) && name != platform_.loader_name() && !IsMusl(name)) {
      for (const Entry& entry : Candidates(place, name)) {
        if (const std::optional<size_t> found = Try(entry, file, library)) {
          AddFile(name, *found, {entry[0].parent_path()}, place);
          break;
        }
      }
    }
    const size_t result = AddSystem(name);
    if (const std::optional<size_t> shipped = process_.scope[result].file) {
      survey_.files[file].linking.libraries[library].shipped_as = survey_.files[*shipped].path;
    }
    return result;
  }

  Survey& survey_;  // Its files move when one is added.
  const Home home_;
  const OpenFile& open_;
  const Platform& platform_;
  bool is_musl_ = false;
  Process process_;
  std::map<std::string, size_t> by_name_;
  std::map<size_t, size_t> by_file_;
  std::map<size_t, Search> searches_;
};

}  // namespace

// A library is judged in each process that loads it. So programs go first, and then the libraries
// that nothing asks for. What is still left is opened by itself.
void FindProcesses(Survey& survey, const std::vector<Home>& homes, const OpenFile& open) {
  std::set<std::string> asked_for;
  for (const Facts& facts : survey.files) {
    for (const Library& library : facts.linking.libraries) asked_for.insert(library.name);
  }
  const auto round_of = [&](const Facts& facts) {
    if (facts.is_program()) return 0;
    return asked_for.contains(facts.linking.soname) ||
                   asked_for.contains(fs::path(facts.path).filename())
               ? 2
               : 1;
  };
  std::set<size_t> loaded;
  for (const int round : {0, 1, 2}) {
    for (size_t i = 0; i < survey.files.size(); ++i) {
      const Facts& facts = survey.files[i];
      if (!facts.linked() || facts.for_gpu || round_of(facts) > round) continue;
      if (loaded.contains(i) && (round > 0 || !facts.is_program())) continue;
      survey.processes.push_back(Loader(survey, i, homes[i], open).Load());
      for (const Process::Object& object : survey.processes.back().scope) {
        if (object.file) loaded.insert(*object.file);
      }
    }
  }
}

}  // namespace marchkit::audit
