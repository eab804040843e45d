#include <optional>
#include <string>

#include "nlohmann/json.hpp"
#include "toolchain/support/demangle.h"
#include "toolchain/support/text.h"
#include "tools/audit/report.h"

namespace marchkit::audit {
namespace {

using Json = nlohmann::ordered_json;

Json OrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

template <typename Items, typename Convert>
Json ArrayOf(const Items& items, Convert convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

Json OfExtension(const JudgedExtension& extension) {
  const auto of_use = [&](const JudgedUse& judged) {
    const Use& use = *judged.use;
    return Json{
        {"name", DisplayName(use)},
        {"symbol", OrNull(use.symbol)},
        {"address", Hex(use.address)},
        {"member", OrNull(use.member)},
        {"certain", (use.certain & extension.bit).any()},
        {"allowed", judged.allowed},
        {"guard", (use.unguarded & extension.bit).any() ? Json() : Json(NameOf(use.guard))}};
  };
  return {{"name", extension.name},
          {"exempt", extension.exempt},
          {"needed", extension.needed},
          {"fails", extension.fails},
          {"functions", ArrayOf(extension.uses, of_use)}};
}

Json OfVariant(const Variant& variant) {
  return {{"cpu", variant.cpu},
          {"gate", NamesOf(variant.gate)},
          {"uses", NamesOf(variant.uses)},
          {"bytes", variant.bytes}};
}

Json OfCode(const Code& code) {
  return {{"bytes", code.bytes},
          {"unexamined_bytes", code.unexamined_bytes},
          {"instructions", code.instructions},
          {"has_cpuid", code.has_cpuid},
          {"has_ifunc", code.has_ifunc},
          {"variants", ArrayOf(code.variants, OfVariant)}};
}

Json OfVersion(const JudgedVersion& judged) {
  return {{"name", judged.version->name},      {"library", judged.version->library},
          {"sets_floor", judged.sets_floor},   {"fails", judged.fails},
          {"distributions_lost", judged.lost}, {"symbols", judged.version->symbols}};
}

Json OfLibrary(const JudgedLibrary& judged) {
  return {{"name", judged.library->name},
          {"promised", judged.promised},
          {"provided", judged.provided},
          {"shipped_as", OrNull(judged.library->shipped_as)}};
}

Json OfRefusals(const FileVerdict& file) {
  constexpr const char* kKinds[] = {"loader",  "version", "symbol",
                                    "shipped", "library", "undefined"};
  Json array = Json::array();
  for (const Refusal& refusal : file.refusals) {
    if (!file.Shows(refusal)) continue;
    array.push_back({{"kind", kKinds[static_cast<size_t>(refusal.kind)]},
                     {"subject", refusal.subject},
                     {"message", OrNull(refusal.message)},
                     {"fails", file.Fails(refusal)}});
  }
  return array;
}

Json OfWheel(const Wheel& wheel) {
  return {{"path", wheel.path},
          {"tags", ArrayOf(wheel.tags, [](const WheelTag& tag) { return tag.name; })}};
}

Json OfDemand(const Demand& demand) {
  return {{"by", demand.by}, {"cpu", demand.cpu}, {"features", NamesOf(demand.needs)}};
}

Json OfWarning(const Warning& warning) {
  return {{"id", warning.id}, {"message", warning.message}};
}

Json OfProblem(const Problem& problem) {
  return {{"path", problem.path}, {"message", problem.message}};
}

// Returns null where no driver of NVIDIA's is needed, or it is not known which.
Json OfDriver(std::optional<CudaVersion> cuda) {
  if (!cuda || cuda == CudaVersion() || cuda == kUnknownCuda) return nullptr;
  const std::optional<int> driver = DriverOf(*cuda);
  return {{"branch", driver ? Json(*driver) : Json()}, {"cuda", NameOf(*cuda)}};
}

Json OfImage(const Image& image) {
  constexpr const char* kForms[] = {"native", "ptx", "unchecked"};
  return {{"target", image.target}, {"form", kForms[static_cast<size_t>(image.form)]}};
}

Json OfModule(const Module& module) {
  constexpr const char* kVendors[] = {"", "nvidia", "amd"};
  constexpr const char* kLinkages[] = {"whole", "relocatable", "linked", "part"};
  return {{"number", module.number},
          {"vendor", OrNull(kVendors[static_cast<size_t>(module.vendor)])},
          {"member", OrNull(module.member)},
          {"source", OrNull(module.source)},
          {"kernel", OrNull(Demangle(module.kernel()))},
          {"linkage", kLinkages[static_cast<size_t>(module.linkage)]},
          {"empty", module.empty},
          {"images", ArrayOf(module.images, OfImage)}};
}

Json OfGaps(const Gaps& gaps) {
  const auto of_gap = [](const Gap& gap) {
    return Json{{"number", gap.module->number}, {"allowed", gap.allowed}};
  };
  return {{"gpu", gaps.gpu.Name()},
          {"fails", gaps.fails()},
          {"modules", ArrayOf(gaps.modules, of_gap)}};
}

Json OfSupport(const Support& support) {
  const bool runs = support.served > 0;
  return {{"name", support.gpu.Name()},
          {"modules", support.served},
          {"missing_modules", support.missing},
          {"compiles_ptx", runs && support.fit.runs == Runs::kByPtx},
          {"driver", runs ? OfDriver(support.fit.cuda) : Json()}};
}

Json OfGpus(const GpuVerdict& gpus) {
  const auto of_limit = [](const Support& support) {
    Json json = OfSupport(support);
    json["ok"] = support.passes();
    return json;
  };
  Json whole = Json::array(), partial = Json::array();
  for (const Support& support : gpus.known) {
    (support.whole() ? whole : partial).push_back(OfSupport(support));
  }
  return {{"runs_on", whole},
          {"runs_partly_on", partial},
          {"later_gpus", gpus.later_gpus},
          {"driver", OfDriver(gpus.native_cuda ? gpus.native_cuda : gpus.ptx_cuda)},
          {"ptx_driver", OfDriver(gpus.ptx_cuda)},
          {"code_object_version",
           gpus.code_object_version > 0 ? Json(gpus.code_object_version) : Json()},
          {"checked", ArrayOf(gpus.limits, of_limit)}};
}

Json OfFile(const FileVerdict& file) {
  const Facts& facts = *file.facts;
  Json json = {
      {"path", facts.path},
      {"kind", facts.kind},
      {"machine", facts.machine},
      {"ok", file.ok()},
      {"breaks_abi", file.breaks_abi()},
      {"features_above_cpu", NamesOf(file.too_new)},
      {"needed_features", NamesOf(file.unguarded)},
      {"unchecked", ArrayOf(file.unchecked, [](const Unchecked& one) { return one.reason; })},
      {"refusals", OfRefusals(file)},
      {"versions", ArrayOf(file.versions, OfVersion)},
      {"libraries", ArrayOf(file.libraries, OfLibrary)},
      {"demands", ArrayOf(facts.demands, OfDemand)},
      {"gate", NamesOf(file.gate)},
      {"features", ArrayOf(file.extensions, OfExtension)},
      {"code", facts.code ? OfCode(*facts.code) : Json()},
      {"string_abis", facts.string_abis},
      {"warnings", ArrayOf(file.warnings, OfWarning)}};
  if (!facts.modules.empty()) {
    json["gpu"] = {{"modules", ArrayOf(facts.modules, OfModule)},
                   {"missing", ArrayOf(file.gaps, OfGaps)}};
  }
  return json;
}

}  // namespace

void WriteJson(const Survey& survey, const Limits& limits, const Verdict& verdict,
               std::ostream& out) {
  const auto name_of = [](const Abi* abi) { return abi->name; };
  Json json = {
      {"version", 1},
      {"ok", verdict.ok() && survey.problems.empty()},
      {"limits",
       {{"cpu", limits.cpu ? Json(limits.cpu->name) : Json()},
        {"abi", limits.abis.empty() ? Json() : Json(limits.abis.back()->name)},
        {"abis", ArrayOf(limits.abis, name_of)}}},
      {"glibc", OrNull(verdict.glibc)},
      {"abis", ArrayOf(verdict.abis, name_of)},
      {"features", NamesOf(verdict.needs)},
      {"cpus", verdict.cpus.all},
      {"oldest_cpus", verdict.cpus.oldest},
      {"needed_features", NamesOf(verdict.unguarded)},
      {"needed_cpus", verdict.unguarded_cpus.all},
      {"wheels", ArrayOf(survey.wheels, OfWheel)},
      {"files", ArrayOf(verdict.files, OfFile)},
      {"errors", ArrayOf(survey.problems, OfProblem)},
      {"passed_over", survey.passed_over},
      {"unused_patterns", verdict.unused_patterns},
  };
  if (verdict.gpus.has_modules || !limits.gpus.empty()) {
    json["limits"]["gpus"] = ArrayOf(limits.gpus, [](const Gpu& gpu) { return gpu.Name(); });
    json["gpu"] = OfGpus(verdict.gpus);
  }
  // In ASCII, so that no name can carry a terminal's escape.
  out << json.dump(2, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) << '\n';
}

}  // namespace marchkit::audit
