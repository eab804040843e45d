#include "tools/audit/dispatch/blocks.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "toolchain/support/elf/eh_frame.h"

namespace marchkit::audit {
namespace {

class Builder {
 public:
  Builder(const Program& program, const Function& function, const std::vector<Step>& steps)
      : program_(program), function_(function), steps_(steps), jumps_(steps.size()) {}

  std::vector<Block> Run() {
    FindJumps();
    FindHandlers();
    Divide();
    return InOrder();
  }

 private:
  std::optional<uint32_t> StepAt(uint64_t address) const {
    const auto found = std::ranges::lower_bound(steps_, address, {}, &Step::address);
    if (found == steps_.end() || found->address != address) return std::nullopt;
    return found - steps_.begin();
  }

  bool GoesOn(const Instruction& instruction) const {
    if (instruction.kind != Kind::kCall) return instruction.goes_on();
    return program_.Returns(program_.pointers.CalleeOf(instruction));
  }

  // A table belongs to the first indirect jump from the step on that names it.
  void FindJumps() {
    const std::vector<uint64_t> tables = TablesOf(steps_);
    const bool has_switch = std::ranges::any_of(
        steps_, [](const Step& step) { return step.instruction.jumps_anywhere(); });
    std::vector<uint32_t> cases;
    size_t entries = 0;
    for (size_t i = 0; i < steps_.size(); ++i) {
      const Instruction& instruction = steps_[i].instruction;
      if (const std::optional<uint32_t> target = StepAt(instruction.target))
        jumps_[i].push_back(*target);
      if (const uint64_t table = TableOf(instruction);
          table != 0 && has_switch && entries < 4 * function_.code.size()) {
        for (const uint64_t place : StepAt(table)
                                        ? std::vector{table}
                                        : CasesOf(program_.file, function_, table, tables)) {
          const std::optional<uint32_t> target = StepAt(place);
          if (!target) break;
          cases.push_back(*target);
          ++entries;
        }
      }
      if (instruction.jumps_anywhere()) jumps_[i] = std::exchange(cases, {});
    }
  }

  void FindHandlers() {
    if (function_.handlers == 0) return;
    const std::vector<CallSite> sites =
        ParseCallSites(program_.file.At(function_.handlers), function_.address, steps_.size());
    auto site = sites.begin();
    for (size_t i = 0; i < steps_.size(); ++i) {
      while (site != sites.end() && site->end <= steps_[i].address) ++site;
      if (site == sites.end() || site->begin > steps_[i].address ||
          steps_[i].instruction.kind != Kind::kCall)
        continue;
      if (const std::optional<uint32_t> handler = StepAt(site->handler))
        jumps_[i].push_back(*handler);
    }
  }

  void Divide() {
    std::vector<bool> starts(steps_.size() + 1);
    std::vector<bool> falls(steps_.size());
    for (size_t i = 0; i < steps_.size(); ++i) {
      const Instruction& instruction = steps_[i].instruction;
      for (const uint32_t target : jumps_[i]) starts[target] = true;
      falls[i] =
          GoesOn(instruction) && i + 1 < steps_.size() && steps_[i + 1].address == steps_[i].end();
      if (falls[i] && jumps_[i].empty() && instruction.kind != Kind::kBranch) continue;
      starts[i + 1] = true;
      // As over a prefix that another path jumps past.
      if (const std::optional<uint32_t> after = StepAt(steps_[i].end());
          after && GoesOn(instruction)) {
        jumps_[i].push_back(*after);
        starts[*after] = true;
      }
    }
    std::vector<uint32_t> block_of(steps_.size());
    for (uint32_t i = 0; i < steps_.size(); ++i) {
      if (i == 0 || starts[i]) blocks_.emplace_back().begin = i;
      blocks_.back().end = i + 1;
      blocks_.back().needs |= steps_[i].instruction.needs;
      block_of[i] = blocks_.size() - 1;
    }
    for (Block& block : blocks_) {
      for (const uint32_t target : jumps_[block.end - 1]) block.next.push_back(block_of[target]);
      if (falls[block.end - 1]) block.next.push_back(block_of[block.end]);
      const Instruction& last = steps_[block.end - 1].instruction;
      block.may_leave = last.kind == Kind::kBranch && !function_.Holds(last.target);
      std::ranges::sort(block.next);
      block.next.erase(std::ranges::unique(block.next).begin(), block.next.end());
    }
  }

  // Reverse postorder, for one entry after another.
  std::vector<Block> InOrder() {
    std::vector<uint32_t> order;
    std::vector<bool> seen(blocks_.size());
    for (uint32_t entry = 0; entry < blocks_.size(); ++entry) {
      if (seen[entry]) continue;
      seen[entry] = blocks_[entry].is_entry = true;
      const auto known = static_cast<ptrdiff_t>(order.size());
      for (std::vector<std::pair<uint32_t, size_t>> path = {{entry, 0}}; !path.empty();) {
        auto& [block, tried] = path.back();
        if (tried == blocks_[block].next.size()) {
          order.push_back(block);
          path.pop_back();
        } else if (const uint32_t next = blocks_[block].next[tried++]; !seen[next]) {
          seen[next] = true;
          path.emplace_back(next, 0);
        }
      }
      std::reverse(order.begin() + known, order.end());
    }
    std::vector<uint32_t> place(order.size());
    for (uint32_t i = 0; i < order.size(); ++i) place[order[i]] = i;
    std::vector<Block> sorted;
    for (const uint32_t block : order) {
      for (uint32_t& next : sorted.emplace_back(std::move(blocks_[block])).next) next = place[next];
    }
    return sorted;
  }

  const Program& program_;
  const Function& function_;
  const std::vector<Step>& steps_;
  std::vector<std::vector<uint32_t>> jumps_;  // For each step.
  std::vector<Block> blocks_;
};

}  // namespace

std::vector<Block> FindBlocks(const Program& program, const Function& function,
                              const std::vector<Step>& steps) {
  return Builder(program, function, steps).Run();
}

Extensions Unavoidable(const std::vector<Block>& blocks, std::vector<Extensions> held, Meet meet) {
  // A check that only sends control round a loop again avoids nothing.
  std::vector<bool> only_loops(blocks.size());
  for (size_t i = blocks.size(); i-- > 0;) {
    Extensions any, all;
    size_t ways = 0;
    for (const uint32_t next : blocks[i].next) {
      if (next <= i) continue;
      any |= held[next];
      if (only_loops[next]) continue;
      all = ways == 0 ? held[next] : meet(all, held[next]);
      ++ways;
    }
    only_loops[i] = ways == 0 && !blocks[i].next.empty();
    held[i] |= !blocks[i].is_check ? any : ways > 0 && !blocks[i].may_leave ? all : Extensions();
  }
  return held.empty() ? Extensions() : held[0];
}

bool MarkGuarded(std::vector<Block>& blocks) {
  bool changed = false;
  const size_t width = Extensions().size();
  for (size_t first = 0; first < blocks.size(); first += width) {
    const size_t end = std::min(first + width, blocks.size());
    std::vector<Extensions> held(blocks.size());
    for (size_t i = first; i < end; ++i) held[i].set(i - first);
    const Extensions unavoidable = Unavoidable(
        blocks, std::move(held), [](const Extensions& a, const Extensions& b) { return a & b; });
    for (size_t i = first; i < end; ++i) {
      if (!unavoidable[i - first]) changed |= !std::exchange(blocks[i].is_guarded, true);
    }
  }
  return changed;
}

}  // namespace marchkit::audit
