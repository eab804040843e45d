// What the registers and the stack hold at one place in a function, as far as dispatch is
// concerned.

#ifndef MARCHKIT_TOOLS_AUDIT_DISPATCH_VALUES_H_
#define MARCHKIT_TOOLS_AUDIT_DISPATCH_VALUES_H_

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "tools/audit/code/x86_64/effects.h"
#include "tools/audit/dispatch/knowledge.h"

namespace marchkit::audit {

struct Value {
  enum class Origin : uint8_t { kNone, kAddress, kStack, kArgument };

  uint64_t base =
      0;  // The address, or the argument's number. With no origin, the data that it was read from.
  int32_t offset = 0;  // For the stack, from where the return address is.
  Origin origin = Origin::kNone;
  Taint taint = {};
  bool is_partial = false;  // Whether some path leaves it without that origin.
  bool is_indexed = false;  // Whether an unknown number is added to the address.
  uint64_t second = 0;      // A further address, in the upper half of a vector.

  uint64_t address() const { return base + offset; }
  bool SameAs(const Value& other) const {
    return origin == other.origin && base == other.base && offset == other.offset &&
           second == other.second;
  }
  Value Plus(uint64_t more) const {
    return {base,       origin == Origin::kNone ? 0 : static_cast<int32_t>(offset + more),
            origin,     taint,
            is_partial, is_indexed};
  }
};

class Values {
 public:
  // Returns what holds at a function's entry.
  static Values AtEntry(const Inputs& inputs);

  Value& operator[](Register which) { return registers_[which]; }
  const Value& operator[](Register which) const { return registers_[which]; }

  Value Load(int32_t offset, uint8_t size) const;
  void Store(int32_t offset, uint8_t size, const Value& value, bool is_pushed = false);

  void ForEachSlot(int32_t from, int32_t size, const auto& visit) const {
    for (const Slot& slot : stack_) {
      if (slot.offset >= from && int64_t{slot.offset} - from < size)
        visit(slot.offset, slot.size, slot.value);
    }
  }

  // Returns an argument for a call, or for a jump to another function.
  Value Argument(int number, bool is_jump) const;
  // Whether an argument's register is still as the function found it, and so may be none at all.
  bool IsUntouched(int number) const;
  // Forgets what a call may overwrite, but for the arguments with a bit in `kept`.
  void Clobber(uint32_t kept = 0);

  // Adds what holds on another path to the same place, and returns whether that is news. Of two
  // origins the first stays, and `differ` is told of both.
  bool Join(const Values& other, const std::function<void(const Value&, const Value&)>& differ);

  Taint flags;

 private:
  struct Slot {
    int32_t offset;
    uint8_t size;
    bool is_pushed;  // As arguments are.
    Value value;
  };

  std::array<Value, kRegisters + 1> registers_;  // The last takes what is written to any other.
  std::vector<Slot> stack_;                      // In order of offset.
};

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_DISPATCH_VALUES_H_
