#include "tools/audit/dispatch/values.h"

#include <algorithm>
#include <iterator>

namespace marchkit::audit {
namespace {

constexpr Register kArgumentRegisters[] = {kRdi, kRsi, kRdx, kRcx, kR8, kR9};
constexpr int kInRegisters = std::size(kArgumentRegisters);
// Past the first number of slots only answers are remembered, and past the second nothing.
constexpr size_t kManySlots = 48;
constexpr size_t kMostSlots = 128;

bool Overlaps(int64_t a, int a_size, int64_t b, int b_size) {
  return a < b + b_size && b < a + a_size;
}

}  // namespace

Values Values::AtEntry(const Inputs& inputs) {
  Values values;
  for (int i = 0; i < kXmm0; ++i)
    values.registers_[i].taint.lent = inputs.strengths[kArguments + i];
  values[kRsp].origin = Value::Origin::kStack;
  for (int i = 0; i < kArguments; ++i) {
    const Value argument = {
        static_cast<uint64_t>(i), 0, Value::Origin::kArgument, {.lent = inputs.strengths[i]}};
    if (i < kInRegisters) {
      values[kArgumentRegisters[i]] = argument;
    } else {
      values.Store(8 * (i - kInRegisters + 1), 8, argument, /*is_pushed=*/true);
    }
  }
  return values;
}

Value Values::Load(int32_t offset, uint8_t size) const {
  Value value;
  for (const Slot& slot : stack_) {
    if (slot.offset == offset && slot.size == size) return slot.value;
    if (Overlaps(slot.offset, slot.size, offset, size))
      value.taint = value.taint | slot.value.taint;
  }
  return value;
}

void Values::Store(int32_t offset, uint8_t size, const Value& value, bool is_pushed) {
  std::erase_if(stack_, [&](const Slot& slot) {
    return slot.offset >= offset && int64_t{slot.offset} + slot.size <= int64_t{offset} + size;
  });
  const size_t room = value.taint.strength() > 0             ? kMostSlots
                      : value.origin != Value::Origin::kNone ? kManySlots
                                                             : 0;
  if (stack_.size() < room)
    stack_.insert(std::ranges::lower_bound(stack_, offset, {}, &Slot::offset),
                  {offset, size, is_pushed, value});
}

Value Values::Argument(int number, bool is_jump) const {
  if (number < kInRegisters) return registers_[kArgumentRegisters[number]];
  const int32_t offset =
      registers_[kRsp].Plus(uint64_t{8} * (number - kInRegisters + (is_jump ? 1 : 0))).offset;
  const auto slot = std::ranges::lower_bound(stack_, offset, {}, &Slot::offset);
  return slot != stack_.end() && slot->offset == offset &&
                 (is_jump || (slot->is_pushed && offset < 0))
             ? slot->value
             : Value();
}

bool Values::IsUntouched(int number) const {
  const Value value = Argument(number, false);
  return number < kInRegisters && value.origin == Value::Origin::kArgument &&
         value.base == static_cast<uint64_t>(number);
}

void Values::Clobber(uint32_t kept) {
  for (const Register which : {kRax, kR10, kR11}) registers_[which] = {};
  for (int i = 0; i < kInRegisters; ++i) {
    Value& value = registers_[kArgumentRegisters[i]];
    if ((kept >> i & 1) == 0 || value.origin == Value::Origin::kAddress) value = {};
  }
  std::fill(registers_.begin() + kXmm0, registers_.end(), Value());
  flags = {};
}

bool Values::Join(const Values& other,
                  const std::function<void(const Value&, const Value&)>& differ) {
  bool is_news = (flags | other.flags) != flags;
  flags = flags | other.flags;
  const auto join = [&](Value& mine, const Value& theirs) {
    const Taint taint = mine.taint | theirs.taint;
    is_news |= taint != mine.taint;
    if (!mine.SameAs(theirs)) differ(mine, theirs);
    const bool is_partial = mine.is_partial || theirs.is_partial || mine.origin != theirs.origin;
    is_news |= is_partial && !mine.is_partial && mine.origin == Value::Origin::kAddress;
    if (mine.origin == Value::Origin::kNone && theirs.origin != Value::Origin::kNone) {
      mine = theirs;
      is_news = true;
    }
    mine.taint = taint;
    mine.is_partial = is_partial && mine.origin != Value::Origin::kNone;
  };
  for (size_t i = 0; i < kRegisters; ++i) join(registers_[i], other.registers_[i]);
  for (const Slot& slot : other.stack_) {
    const auto mine = std::ranges::lower_bound(stack_, slot.offset, {}, &Slot::offset);
    if (mine != stack_.end() && mine->offset == slot.offset) {
      join(mine->value, slot.value);
    } else if (stack_.size() < (slot.value.taint.strength() > 0 ? kMostSlots : kManySlots)) {
      stack_.insert(mine, slot)->value.is_partial = true;
      is_news = true;
    }
  }
  return is_news;
}

}  // namespace marchkit::audit
