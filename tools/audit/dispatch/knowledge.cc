#include "tools/audit/dispatch/knowledge.h"

#include <vector>

namespace marchkit::audit {
namespace {

constexpr Strength kOfAddress = 3;  // Of the news that a structure with an answer is passed around.
constexpr size_t kMostHolders = 8;
constexpr size_t kMostOutputs = 256;
// The first members of structures are too many to be told apart by their offsets.
constexpr int32_t kFirstFlag = 8;
constexpr int32_t kFirstWord = 64;
constexpr size_t kFewFunctions = 300;  // Unless the file is as small as this.
constexpr Strength kLeastForMember = 4;

}  // namespace

Strength Knowledge::OfVariable(uint64_t address, uint64_t size) const {
  Strength strength = 0;
  for (auto byte = variables_.lower_bound(address);
       byte != variables_.end() && byte->first - address < size; ++byte) {
    strength = std::max(strength, byte->second);
  }
  return strength;
}

Strength Knowledge::OfMember(int32_t offset, uint8_t size) const {
  // A compiler may test one byte of a word.
  for (uint8_t whole = size; whole != 0 && whole <= (size == 1 ? 4 : size); whole *= 4) {
    if (members_.contains({offset - offset % whole * (whole != size), whole})) return kFaint;
  }
  return 0;
}

const Inputs& Knowledge::InputsOf(Node function) const {
  static const Inputs none;
  const auto found = inputs_.find(function);
  return found == inputs_.end() ? none : found->second;
}

const Summary& Knowledge::SummaryOf(Node function) const {
  static const Summary none;
  const auto found = summaries_.find(function);
  return found == summaries_.end() ? none : found->second;
}

bool Knowledge::IsHolder(uint64_t address) const {
  const auto byte = variables_.lower_bound(address);
  return byte != variables_.end() && program_.MayHold(address, byte->first);
}

void Knowledge::Concern(Node function, Strength strength) {
  if (of_interest.contains(function)) {
    stale[kAnswer].insert(function);
  } else if (strength > kFaint) {
    stale[program_.map.functions[function].code.size() > kLargestDetector ? kFaint : strength]
        .insert(function);
  }
}

void Knowledge::AddVariable(uint64_t address, uint64_t size, Strength strength) {
  bool is_new = false;
  for (uint64_t i = 0; i < size && strength > 0; ++i) {
    Strength& known = variables_[address + i];
    is_new |= known < strength;
    known = std::max(known, strength);
  }
  if (!is_new) return;
  for (const Node reader : program_.ReadersOf(address + size - 1)) Concern(reader, strength);
  for (const Node reader : program_.ReadersOf(address)) Concern(reader, strength);
}

void Knowledge::AddMember(Node writer, int32_t offset, uint8_t size, Strength strength) {
  if (strength < kLeastForMember || size > 4) return;
  const auto asks_cpu = [&](Node node) {
    return program_.IsFunction(node) && program_.scans.functions[node].has_cpuid;
  };
  const int32_t first =
      size == 1 || asks_cpu(writer) || std::ranges::any_of(program_.TargetsOf(writer), asks_cpu)
          ? kFirstFlag
          : kFirstWord;
  if (offset >= (program_.map.functions.size() <= kFewFunctions ? 0 : first))
    members_.emplace(offset, size);
}

void Knowledge::AddInput(Node caller, Node function, int argument, Strength strength,
                         uint64_t holder) {
  Inputs& inputs = inputs_[function];
  inputs.lenders.insert(caller);
  if (strength > inputs.strengths[argument]) {
    inputs.strengths[argument] = strength;
    Concern(function, strength);
  }
  if (holder != 0 && inputs.holders.size() < kMostHolders &&
      inputs.holders.emplace(argument, holder).second)
    Concern(function, kOfAddress);
}

void Knowledge::AddSummary(Node function, const Summary& summary) {
  Summary merged = SummaryOf(function);
  merged.result = merged.result | summary.result;
  if (merged.holder == 0) merged.holder = summary.holder;
  merged.chosen |= summary.chosen;
  if (merged != Summary() || !summary.outputs.empty()) merged.kept |= summary.kept;
  for (const auto& [output, taint] : summary.outputs) {
    if (merged.outputs.size() < kMostOutputs)
      merged.outputs[output] = merged.outputs[output] | taint;
  }
  if (merged == SummaryOf(function)) return;
  Taint news = merged.result;
  if (merged.holder != 0 || merged.chosen != 0) news = news | Taint{.own = kOfAddress};
  for (const auto& [output, taint] : merged.outputs) news = news | taint;
  summaries_[function] = std::move(merged);
  for (const Node user : program_.UsersOf(function)) Concern(user, news.own);
  for (const Node lender : InputsOf(function).lenders) Concern(lender, news.strength());
}

}  // namespace marchkit::audit
