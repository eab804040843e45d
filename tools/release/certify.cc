#include "tools/release/certify.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "nlohmann/json.hpp"
#include "toolchain/support/elf/file.h"
#include "toolchain/support/files.h"
#include "toolchain/support/status.h"
#include "toolchain/support/text.h"
#include "tools/audit/limits.h"
#include "tools/audit/report.h"
#include "tools/audit/survey.h"
#include "tools/audit/system/abis.h"
#include "tools/audit/verdict.h"

namespace marchkit::release {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;
using support::Plan;

[[noreturn]] void Exit(const Status& status) {
  std::cerr << program_invocation_short_name << ": " << status.message() << '\n';
  std::exit(1);
}

template <typename T>
T OrExit(StatusOr<T> value) {
  if (!value.ok()) Exit(value.status());
  return *std::move(value);
}

Json ToolchainVersions(const Plan& plan) {
  // Nothing says what built an installed tree.
  if (!plan.Has("macros")) {
    return {
        {"llvm", nullptr}, {"glibc", nullptr}, {"libstdc++", nullptr}, {"linux_headers", nullptr}};
  }
  std::map<std::string, std::string> macros;
  for (const std::string& line : support::Lines(support::ReadFile(plan.One("macros")))) {
    const std::vector<std::string_view> words = Fields(line);
    if (words.size() == 3) macros[std::string(words[1])] = words[2];
  }
  const int kernel = std::stoi(macros.at("LINUX_VERSION_CODE"));
  return {{"llvm", Cat(macros.at("__clang_major__"), ".", macros.at("__clang_minor__"), ".",
                       macros.at("__clang_patchlevel__"))},
          {"glibc", Cat(macros.at("__GLIBC__"), ".", macros.at("__GLIBC_MINOR__"))},
          {"libstdc++", macros.at("_GLIBCXX_RELEASE")},
          {"linux_headers", Cat(kernel >> 16, ".", kernel >> 8 & 0xff)}};
}

audit::Limits CommonLimits(const Plan& plan) {
  audit::Limits limits;
  limits.abis = {OrExit(audit::FindAbi(plan.One("abi")))};
  limits.trust_dispatch = plan.Has("trust_dispatch");
  limits.trust_unchecked = plan.Has("trust_unchecked");
  for (const std::string& pattern : plan.All("provided"))
    limits.provided.emplace_back(Trim(pattern));
  for (const std::string& name : plan.All("gpu")) {
    const Status status = audit::ParseGpus(name, limits.gpus);
    if (!status.ok()) Exit(status);
  }
  for (const std::string& pattern : plan.All("allow")) {
    limits.allow.emplace_back(Trim(pattern));
  }
  for (const std::string& path : plan.All("allow_file")) {
    for (const std::string& pattern : OrExit(audit::ReadAllowList(path))) {
      limits.allow.push_back(pattern);
    }
  }
  return limits;
}

// Returns the audit's part of the manifest, or explains the failure and returns null.
Json Audit(const std::vector<std::string>& paths, audit::Limits limits, audit::TextStyle style) {
  const audit::Survey survey =
      audit::SurveyPaths(paths, audit::ScopeOf(limits), [](const std::string&, double) {});
  // The release's GPU code may all be in its other builds. Certify sees that one of them has some.
  const bool has_gpu_code = std::ranges::any_of(survey.files, [](const audit::Facts& facts) {
    return std::ranges::any_of(facts.modules, &audit::Module::counts);
  });
  if (!has_gpu_code) limits.gpus.clear();
  const audit::Verdict verdict = audit::Judge(survey, limits);
  bool ok = verdict.ok() && survey.problems.empty();
  if (!verdict.ok()) audit::WriteText(survey, limits, verdict, style, std::cerr);
  for (const audit::Problem& problem : survey.problems) {
    std::cerr << Printable(problem.path) << ": " << Printable(problem.message)
              << ". A script or other data belongs in `files`.\n";
  }
  Json warnings = Json::array();
  for (const audit::FileVerdict& file : verdict.files) {
    const std::string& path = file.facts->path;
    if (fs::path(path).lexically_normal().string().starts_with("../")) {
      std::cerr << Printable(path) << " is loaded, but is not in the release.\n";
      ok = false;
    }
    for (const audit::Warning& warning : file.warnings) {
      std::cerr << "Warning: " << Printable(path) << ": " << Printable(warning.message) << '\n';
      warnings.push_back({{"path", path}, {"id", warning.id}});
    }
  }
  if (!ok) return nullptr;
  Json record = {{"ok", true},
                 {"cpu", limits.cpu ? Json(limits.cpu->name) : Json()},
                 {"abi", limits.abis[0]->name},
                 {"glibc", verdict.glibc.empty() ? Json() : Json(verdict.glibc)},
                 {"features", audit::NamesOf(verdict.needs)},
                 {"allow", limits.allow},
                 {"warnings", warnings}};
  if (!limits.provided.empty()) record["provided"] = limits.provided;
  if (limits.trust_dispatch) record["needed_features"] = audit::NamesOf(verdict.unguarded);
  if (limits.trust_unchecked) record["trust_unchecked"] = true;
  for (const audit::Gpu& gpu : limits.gpus) record["gpus"].push_back(gpu.Name());
  return record;
}

// Copies the files that get audited into `folder`, and returns the paths of each build's. With
// links, $ORIGIN would find what lies beside the originals.
std::vector<std::vector<std::string>> CopyForAudit(const Plan& plan, const Layout& layout,
                                                   const fs::path& folder) {
  std::vector<std::vector<std::string>> paths(layout.builds.size());
  const auto copy = [&](size_t build, const std::string& path, const std::string& file) {
    fs::create_directories((folder / path).parent_path());
    // One file may be both in `libraries` and in `files`.
    if (fs::copy_file(file, folder / path, fs::copy_options::skip_existing)) {
      paths[build].push_back(path);
      Edit(plan, layout, path, folder / path);
    }
  };
  fs::create_directories(folder);
  for (size_t i = 0; i < layout.builds.size(); ++i) {
    for (const auto& [path, file] : layout.builds[i].files) copy(i, path, file);
  }
  for (const auto& [path, file] : layout.others) {
    // What the programs load need suit only their CPUs. The first of those builds lists it.
    const bool is_for_programs = layout.builds.size() > 1 && layout.packaged.contains(path);
    if (IsElfFile(file)) copy(is_for_programs ? 1 : 0, path, file);
  }
  for (const auto& [path, target] : layout.links) {
    fs::create_directories((folder / path).parent_path());
    fs::create_symlink(target, folder / path);
  }
  return paths;
}

// Returns the manifest's `builds`, or null. It runs in the folder of the copies.
Json AuditBuilds(const Plan& plan, const Layout& layout,
                 const std::vector<std::vector<std::string>>& paths, audit::Limits limits) {
  Json records = Json::array();
  for (size_t i = 0; i < paths.size(); ++i) {
    const Build& build = layout.builds[i];
    limits.cpu = OrExit(audit::ParseCpuLimit(build.audit_cpu));
    const Json result = Audit(paths[i], limits, {.all = plan.Has("all")});
    if (result.is_null()) return nullptr;
    records.push_back({{"cpu", build.cpu},
                       {"files", paths[i]},
                       {"compile_flags", build.plan.All("compile_flag")},
                       {"link_flags", build.plan.All("link_flag")},
                       {"audit", result}});
  }
  return records;
}

std::string Advice(const Plan& plan, const audit::Limits& limits) {
  if (plan.Has("tree")) {
    return "The lines that start with \"To do\" say how to go on. Code that checks the CPU itself "
           "needs --trust-dispatch. CPU=TREE names a newer CPU, such as nocona for OpenMP's "
           "library. "
           "Put a library that was not found in LD_LIBRARY_PATH.";
  }
  return Cat(
      "The lines that start with \"To do\" say how to go on. The attributes `provided`, `allow`, "
      "`trust_dispatch` and `trust_unchecked` stand for the options of those names. Add a library "
      "that it needs to `libraries`, or name a newer `abi`. For code above the CPU, drop the flags "
      "that ask for it, or use cc_multi_cpu_library. conda-forge's libraries need nocona or later.",
      limits.gpus.empty() ? ""
                          : "\nFor a GPU without code, add it to --@marchkit//toolchain:gpus, or "
                            "list in `allow` the modules that it never uses.");
}

// Warns of each project and library that is shipped without its licence, and returns their names.
std::vector<std::string> MissingLicenses(const Plan& plan, const Layout& layout) {
  const std::string label = Printable(plan.One("label"));
  std::vector<std::string> missing = plan.All("unlicensed");
  for (const std::string& project : missing) {
    std::cerr << "Warning: " << label << " links in @" << Printable(project)
              << " without its licence. Add that to `license_files`.\n";
  }
  for (const std::string& library : layout.bundled) {
    const std::string folder = "licenses/" + library + "/";
    const auto text = layout.texts.lower_bound(folder);
    if (text != layout.texts.end() && text->first.starts_with(folder)) continue;
    missing.push_back(library);
    std::cerr << "Warning: " << label << " holds " << Printable(library)
              << " without its licence. Add --license=" << Printable(library) << "=FILE.\n";
  }
  return missing;
}

}  // namespace

bool Certify(const Plan& plan, const Layout& layout, const support::Workshop& scratch,
             const std::string& manifest) {
  const std::string label = Printable(plan.One("label"));
  const audit::Limits limits = CommonLimits(plan);
  const fs::path home = fs::current_path();
  const auto paths = CopyForAudit(plan, layout, scratch.Path("release"));
  fs::current_path(scratch.Path("release"));
  const Json builds = AuditBuilds(plan, layout, paths, limits);
  fs::current_path(home);
  if (builds.is_null()) {
    std::cerr << '\n' << label << " fails its audit. " << Advice(plan, limits) << '\n';
    return false;
  }
  if (!limits.gpus.empty() && std::ranges::none_of(builds, [](const Json& build) {
        return build["audit"].contains("gpus");
      })) {
    std::cerr << label << " names `gpus`, but holds no GPU code. Build it with "
              << "--@marchkit//toolchain:gpus, or leave `gpus` out.\n";
    return false;
  }
  for (const std::string& warning : layout.warnings) std::cerr << "Warning: " << warning << '\n';
  const Json json = {{"version", 1},
                     {"name", plan.One("name")},
                     {"toolchain", ToolchainVersions(plan)},
                     {"builds", builds},
                     {"missing_licenses", MissingLicenses(plan, layout)}};
  support::WriteFile(
      manifest, json.dump(2, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) + '\n');
  return true;
}

}  // namespace marchkit::release
