#include "tools/audit/dispatch/machine.h"

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

namespace marchkit::audit {
namespace {

using Origin = Value::Origin;
using Type = Operand::Type;

// How much of an array of answers an unknown index is taken to reach.
constexpr uint8_t kArrayBytes = 64;

Taint Weaker(Taint taint) {
  const auto less = [](Strength strength) {
    return static_cast<Strength>(std::max(strength - 1, 0));
  };
  return {less(taint.own), less(taint.lent)};
}

Value Tainted(Taint taint) { return {.taint = taint}; }
Value AddressValue(uint64_t address) { return {.base = address, .origin = Origin::kAddress}; }

}  // namespace

Value Machine::Constant(uint64_t number) const {
  return program_.pointers.IsAbsolute(number) ? AddressValue(number)
                                              : Tainted(is_kernel_ ? Taint() : Weaker(behind_));
}

// Zero is written far more often to clear something than to give an answer.
bool Machine::IsIdleZero(const Operand& to) const {
  return to.type == Type::kRegister ? to.base != kRax : PlaceOf(to).origin != Origin::kAddress;
}

void Machine::Escape(const Value& value, Use::How how) {
  if (value.origin != Origin::kAddress) return;
  if (value.is_partial && how == Use::How::kPassed) how = Use::How::kMaybePassed;
  uses.insert({value.base, block_, how});
  if (value.second != 0) uses.insert({value.second, block_, how});
  if (value.offset != 0) uses.insert({value.address(), block_, how});
}

void Machine::Choose(const Value& value) {
  Escape(value, Use::How::kLost);
  for (const uint64_t address : {value.base, value.address(), value.second}) {
    if (value.origin != Origin::kAddress) break;
    uint32_t& first = choices.try_emplace(address, block_).first->second;
    first = std::min(first, block_);
  }
  if (value.origin == Origin::kArgument && value.offset == 0) summary.chosen |= 1 << value.base;
}

bool Machine::IsWide(uint64_t address) const {
  const std::optional<Node> node = program_.TargetAt(address);
  return node && program_.IsWide(*node);
}

void Machine::ChooseFrom(const Value& table) {
  Choose(table);
  tables.insert({table.base, table.address()});
}

// The structure may lie within the one that an argument points to.
Taint Machine::OfMember(const Value& place, uint8_t size) const {
  Strength strength = knowledge_.OfMember(place.offset, size);
  for (const int32_t start : inner_) {
    if (place.origin != Origin::kArgument || int64_t{place.offset} - start < kArrayBytes) continue;
    strength = std::max(strength, knowledge_.OfMember(place.offset - start, size));
  }
  return {.own = strength};
}

// For a value that is returned, called or stored.
void Machine::Deliver(const Value& value) {
  Escape(value);
  if (value.origin == Origin::kArgument && behind_.strength() > kFaint) Choose(value);
}

// For a place with no origin, `offset` is the displacement alone.
Value Machine::PlaceOf(const Operand& operand) const {
  if (operand.of_thread) return AddressValue(2 * Knowledge::kThreadLocal + operand.value);
  if ((operand.base == kNoRegister && operand.index == kNoRegister) ||
      program_.pointers.IsAbsolute(operand.value))
    return AddressValue(operand.value);
  if (operand.index != kNoRegister && values[operand.index].origin == Origin::kAddress)
    return values[operand.index].Plus(operand.value);
  if (operand.base != kNoRegister && values[operand.base].origin != Origin::kNone)
    return values[operand.base].Plus(operand.value);
  return {.offset = static_cast<int32_t>(operand.value)};
}

bool Machine::IsIndexed(const Operand& operand) const {
  return operand.index != kNoRegister ||
         (operand.base != kNoRegister && program_.pointers.IsAbsolute(operand.value));
}

Value Machine::Read(const Operand& operand) {
  if (operand.type == Type::kImmediate) return Constant(operand.value);
  if (operand.type == Type::kRegister)
    return operand.base == kNoRegister ? Value() : values[operand.base];
  const Value place = PlaceOf(operand);
  const bool is_indexed = place.is_indexed || IsIndexed(operand);
  Value value = Load(place, operand.size, is_indexed);
  Taint index = place.origin == Origin::kAddress ? place.taint : Taint();
  if (is_indexed) {
    for (const Register part : {operand.base, operand.index}) {
      if (part != kNoRegister && (part == operand.index || place.origin == Origin::kAddress))
        index = index | values[part].taint;
    }
    Escape(place);
  }
  if (index.strength() > kFaint && place.origin != Origin::kStack) {
    if (place.origin == Origin::kAddress) ChooseFrom(place);
    value.taint = value.taint | Weaker(index);
  }
  return value;
}

Value Machine::Load(const Value& place, uint8_t size, bool is_indexed) {
  const uint8_t reach = is_indexed ? kArrayBytes : size;
  if (place.origin == Origin::kStack)
    return is_indexed ? Tainted(values.Load(place.offset, reach).taint)
                      : values.Load(place.offset, size);
  if (place.origin == Origin::kAddress) {
    Value value;
    for (const Pointer& pointer :
         program_.pointers.Within(place.address(), is_indexed ? 0 : size)) {
      if (tables.contains(place.base)) choices[pointer.target] = 0;
      if (value.origin == Origin::kNone && size >= 8) {
        value = AddressValue(pointer.target);
        value.is_partial = tables.contains(place.base);  // Another row may be read.
      } else if (size == 16) {
        value.second = pointer.target;
      } else {
        Escape(AddressValue(pointer.target));
      }
    }
    value.taint.own = knowledge_.OfVariable(place.address(), reach);
    if (value.origin == Origin::kNone && !is_indexed && behind_.strength() > 0 &&
        program_.IsConstant(place.address()))
      value = Constant(0);
    if (value.origin == Origin::kNone) value.base = place.base;
    return value;
  }
  Taint taint = is_indexed ? Taint() : OfMember(place, size);
  if (place.origin == Origin::kArgument) {
    for (const auto& [argument, holder] : knowledge_.InputsOf(function_).holders) {
      if (static_cast<uint64_t>(argument) == place.base)
        taint = taint | Taint{.lent = knowledge_.OfVariable(holder + place.offset, reach)};
    }
    // It may read back what it wrote.
    if (const auto written =
            summary.outputs.find({static_cast<int>(place.base), place.offset, size});
        written != summary.outputs.end())
      taint = taint | written->second;
  }
  return Tainted(taint);
}

void Machine::Write(const Operand& operand, const Value& value) {
  if (operand.type == Type::kMemory) return Store(PlaceOf(operand), operand.size, value);
  if (operand.base == kRsp && value.origin != Origin::kStack) return;  // Such as to align it.
  if (operand.base == kNoRegister) return Escape(value);
  strongest = std::max(strongest, value.taint.own);
  // Writing a byte leaves the rest, but compilers do not go on to use that.
  values[operand.base] = value;
}

void Machine::Store(const Value& place, uint8_t size, const Value& value, bool is_pushed) {
  if (place.origin == Origin::kStack) {
    Escape(value, is_pushed ? Use::How::kPassed : Use::How::kHeld);
    values.Store(place.offset, size, value, is_pushed);
  } else {
    Deliver(value);
  }
  if (value.taint.strength() == 0) return;
  if (place.origin == Origin::kAddress) {
    knowledge_.AddVariable(place.address(), size, value.taint.strength());
  } else if (place.origin == Origin::kNone) {
    knowledge_.AddMember(function_, place.offset, size, value.taint.strength());
  } else if (place.origin == Origin::kArgument ||
             (place.offset > 0 && program_.scans.functions[function_].has_cpuid)) {
    Taint& output =
        summary
            .outputs[{place.origin == Origin::kStack ? kCallersStack : static_cast<int>(place.base),
                      place.offset, size}];
    output = output | value.taint;
    // Not every caller is seen, to say what the argument points to.
    if (place.origin == Origin::kArgument &&
        (place.offset >= kArrayBytes || program_.UsersOf(function_).empty()))
      knowledge_.AddMember(function_, place.offset, size, value.taint.strength());
  }
}

// From where RSI points to where RDI does, as both memcpy and the string instructions do.
void Machine::CopyAnswers() {
  const Value to = values[kRdi], from = values[kRsi];
  if (to.origin == Origin::kNone || from.origin != Origin::kAddress ||
      !knowledge_.IsHolder(from.address()))
    return;
  for (int i = 0; i < kArrayBytes; ++i) {
    if (const Strength strength = knowledge_.OfVariable(from.address() + i, 1))
      Store(to.Plus(i), 1, Tainted({.own = strength}));
  }
}

// Compilers store two addresses at once, and may put them together long before. Returns whether
// the instruction does that.
bool Machine::Pack(const Effects& effects) {
  const Operand& to = effects.slots[0];
  if (to.type != Type::kRegister || to.base < kXmm0 || to.base == kNoRegister ||
      effects.operation != Operation::kOther)
    return false;
  std::vector<Value> halves;
  for (const Operand& operand : effects.operands().subspan(1)) {
    if (operand.type != Type::kImmediate) halves.push_back(Read(operand));
  }
  if (halves.size() == 1) halves.insert(halves.begin(), values[to.base]);
  if (halves.size() != 2 || !std::ranges::all_of(halves, [](const Value& half) {
        return half.origin == Origin::kAddress && half.second == 0;
      }))
    return false;
  for (const Value& half : halves) Escape(half, Use::How::kHeld);
  halves[0].second = halves[1].address();
  Write(to, halves[0]);
  return true;
}

void Machine::Compute(const Effects& effects) {
  const Operation operation = effects.operation;
  if (operation == Operation::kCopy) {
    CopyAnswers();
    Escape(values[kRsi]);
    values[kRsi] = values[kRdi] = values[kRcx] = {};
    return;
  }
  Value result = Tainted(effects.reads_flags ? values.flags : Taint());
  bool is_mixed = false;
  uint64_t source = 0;
  for (const Operand& operand : effects.operands()) {
    // Adding to a counter behind a check does not make an answer of it, but setting a bit does.
    const bool is_plain = operand.type == Type::kImmediate && operation != Operation::kOther &&
                          !program_.pointers.IsAbsolute(operand.value);
    if (!operand.is_read || is_plain || operation == Operation::kClear) continue;
    const Value value = Read(operand);
    result.taint = result.taint | value.taint;
    is_mixed |= value.taint.strength() == 0 && value.origin != Origin::kAddress;
    if (value.origin == Origin::kNone &&
        value.taint.strength() < std::max(behind_.strength(), kFaint))
      source = std::max(source, value.base);
    // To compare a pointer with a kernel's address is to ask what was chosen.
    if (operation == Operation::kCompare && value.origin == Origin::kAddress &&
        IsWide(value.address()))
      result.taint.own = std::max<Strength>(result.taint.own, kFaint + 1);
    if (operation == Operation::kCompare) continue;
    Escape(value);
    if (operation == Operation::kAdd && value.origin == Origin::kAddress)
      result = {.base = value.base,
                .offset = value.offset,
                .origin = value.origin,
                .taint = result.taint,
                .is_indexed = true};
  }
  // As when the features that each row of a table needs are tested.
  if (source != 0 && result.taint.strength() > kFaint && effects.writes_flags &&
      operation != Operation::kAdd) {
    ChooseFrom(AddressValue(source));
    choices[source] = 0;
  }
  // An argument that is only supposed to be an answer has to be used as a flag.
  const Operand& second = effects.slots[1];
  if (operation == Operation::kCompare && effects.is_ordering && second.type == Type::kImmediate &&
      second.value > 1 && result.taint.lent == kFaint)
    result.taint.lent = 0;
  if (operation == Operation::kClear) result = IsIdleZero(effects.slots[0]) ? Value() : Constant(0);
  // Such as the size of a cache, on its way into some other quantity.
  if (operation == Operation::kScale ||
      (is_mixed && (operation == Operation::kAdd || operation == Operation::kSubtract)))
    result.taint = {};
  if (is_mixed && operation == Operation::kCompare) result.taint = Weaker(result.taint);
  if (operation == Operation::kAskCpu) result = Tainted({.own = kAnswer});
  if (effects.writes_flags) values.flags = result.taint;
  for (const Operand& operand : effects.operands()) {
    if (operand.is_written) Write(operand, result);
  }
}

void Machine::Select(const Effects& effects) {
  const Value kept = Read(effects.slots[0]), other = Read(effects.slots[1]);
  for (const Value& value : {kept, other}) {
    const Strength least = value.origin == Origin::kArgument ? kFaint + 1 : kFaint;
    values.flags.strength() >= least ? Choose(value) : Deliver(value);
  }
  Value result = kept.origin == Origin::kNone ? other : kept;
  result.is_partial = kept.is_partial || other.is_partial || kept.origin != other.origin;
  result.taint =
      kept.taint | other.taint | (result.origin == Origin::kAddress ? Taint() : values.flags);
  Write(effects.slots[0], result);
}

// A structure on the stack is handed on, so its answers are members.
void Machine::ShareMembers(const Value& structure) {
  values.ForEachSlot(
      structure.offset, kArrayBytes, [&](int32_t offset, uint8_t size, const Value& value) {
        knowledge_.AddMember(function_, offset - structure.offset, size, value.taint.own);
      });
}

void Machine::Apply(Node callee, bool is_jump) {
  const Summary called = knowledge_.SummaryOf(callee);
  std::array<Value, kArguments + 1> arguments;
  arguments[kCallersStack] = values[kRsp].Plus(is_jump ? 0 : -8);
  Taint lent;
  for (int i = 0; i < kArguments; ++i) {
    const Value& argument = arguments[i] = values.Argument(i, is_jump);
    if ((called.chosen >> i & 1) != 0) Choose(argument);
    uint64_t holder = argument.origin == Origin::kAddress && knowledge_.IsHolder(argument.address())
                          ? argument.address()
                          : 0;
    for (const auto& [number, address] : knowledge_.InputsOf(function_).holders) {
      if (argument.origin == Origin::kArgument && argument.base == static_cast<uint64_t>(number) &&
          knowledge_.IsHolder(address + argument.offset))
        holder = address + argument.offset;
    }
    // The constants behind a check are answers only once they leave it.
    Strength strength =
        argument.taint.strength() >= behind_.strength() ? argument.taint.strength() : 0;
    if (!is_jump && values.IsUntouched(i)) {
      strength = std::min(strength, kFaint);
      if (i > 0) holder = 0;
    }
    // A kernel's arguments are sizes and the like, and it does not choose.
    if (strength == kFaint && program_.IsWide(callee)) strength = 0;
    if (argument.origin == Origin::kStack && called.outputs.empty()) ShareMembers(argument);
    if (strength == 0 && holder == 0) continue;
    knowledge_.AddInput(function_, callee, i, strength, holder);
    if (strength > 0) lent = lent | argument.taint;
    if (holder != 0) (argument.origin == Origin::kAddress ? lent.own : lent.lent) = kAnswer;
  }
  for (int i = 0; i < kXmm0 && is_jump; ++i) {
    const Strength strength = values[static_cast<Register>(i)].taint.own;
    if (strength == kAnswer) knowledge_.AddInput(function_, callee, kArguments + i, strength, 0);
  }
  const auto here = [&](Taint taint) {
    return Taint{.own = taint.own} |
           Taint{std::min(lent.own, taint.lent), std::min(lent.lent, taint.lent)};
  };
  for (const auto& [output, taint] : called.outputs) {
    Value place = arguments[output.argument].Plus(output.offset);
    if (place.origin == Origin::kNone) place.offset = output.offset;
    if (here(taint).strength() > 0) Store(place, output.size, Tainted(here(taint)));
  }
  values.Clobber(called.kept);
  if (called.holder != 0) values[kRax] = AddressValue(called.holder);
  values[kRax].taint = here(called.result);
}

void Machine::Call(const Value& callee, bool is_jump) {
  const uint64_t address =
      callee.origin == Origin::kAddress ? program_.pointers.Callee(callee.address()) : 0;
  address != 0 ? void(uses.insert({address, block_, Use::How::kCalled})) : Deliver(callee);
  for (int i = 0; i < kArguments; ++i) Escape(values.Argument(i, is_jump));
  // The rest of the same function may be what is jumped to.
  for (int i = 0; i < kRegisters && is_jump; ++i)
    Escape(values[static_cast<Register>(i)], Use::How::kHeld);
  const std::optional<Node> node = program_.NodeAt(address);
  const Value first = values[kRdi];
  if (node && program_.IsFunction(*node)) {
    Apply(*node, is_jump);
  } else {
    const std::string_view name = program_.ImportAt(address);
    if (name == "memcpy") CopyAnswers();
    values.Clobber();
    if (name == "__tls_get_addr")
      values[kRax] = AddressValue(Knowledge::kThreadLocal + (first.address() << 12));
    if (knowledge_.OfVariable(address, 1) > 0) {
      // It may return the answer, or a structure that holds it.
      values[kRax] = AddressValue(address);
      values[kRax].taint.own = kAnswer;
    }
  }
  strongest = std::max(strongest, values[kRax].taint.own);
  if (is_jump) Return();
}

void Machine::Return() {
  const Value& result = values[kRax];
  Deliver(result);
  Escape(values[kRdx], Use::How::kHeld);
  summary.result = summary.result | result.taint;
  for (int i = 0; i < kArguments; ++i) summary.kept |= values.IsUntouched(i) ? 1 << i : 0;
  if (result.origin == Origin::kAddress && knowledge_.IsHolder(result.address()))
    summary.holder = result.address();
}

Taint Machine::Run(const Step& step, const Effects& effects) {
  const Instruction& instruction = step.instruction;
  const Function& function = program_.map.functions[function_];
  const Operand &first = effects.slots[0], &second = effects.slots[1];
  switch (instruction.kind) {
    case Kind::kPadding:
    case Kind::kTrap:
      return {};
    case Kind::kReturn:
      Return();
      return {};
    case Kind::kBranch:
      if (!function.Holds(instruction.target)) {
        const Values before = values;
        behind_ = behind_ | values.flags;
        Call(AddressValue(instruction.target), true);
        values = before;
      }
      return values.flags;
    case Kind::kCall:
    case Kind::kJump: {
      const bool is_jump = instruction.kind == Kind::kJump;
      const Value target = instruction.target != 0 ? AddressValue(instruction.target) : Read(first);
      if (is_jump && function.Holds(instruction.target)) return {};
      const Values before = values;
      Call(target, is_jump);
      if (is_jump) values = before;  // It may be a switch.
      return is_jump ? target.taint : Taint();
    }
    default:
      break;
  }
  const bool by_constant = second.type == Type::kImmediate && first.type == Type::kRegister &&
                           Read(first).origin != Origin::kNone;
  if (effects.operation == Operation::kMove) {
    const bool is_zero = second.type == Type::kImmediate && second.value == 0;
    // Even a kernel may set a flag.
    const bool is_flag =
        second.type == Type::kImmediate && second.value == 1 && first.type == Type::kMemory;
    Write(first, is_flag                        ? Tainted(Weaker(behind_))
                 : is_zero && IsIdleZero(first) ? Value()
                                                : Read(second));
  } else if (effects.operation == Operation::kAddress) {
    Value place = PlaceOf(second);
    if (place.origin == Origin::kNone) place.offset = 0;
    if (IsIndexed(second)) Escape(place);
    place.is_indexed |= IsIndexed(second) && place.origin == Origin::kAddress;
    bool is_mixed = false;
    for (const Register part : {second.base, second.index}) {
      if (part == kNoRegister) continue;
      place.taint = place.taint | values[part].taint;
      is_mixed |= values[part].taint.strength() == 0 && values[part].origin != Origin::kAddress;
    }
    if (is_mixed) place.taint = {};
    Write(first, place);
  } else if (by_constant &&
             (effects.operation == Operation::kAdd || effects.operation == Operation::kSubtract)) {
    Write(first,
          Read(first).Plus(effects.operation == Operation::kAdd ? second.value : -second.value));
    values.flags = Read(first).taint;
  } else if (effects.operation == Operation::kExchange) {
    const Value one = Read(first), other = Read(second);
    Write(first, other);
    Write(second, one);
  } else if (effects.operation == Operation::kPush) {
    const Value value = Read(first);
    values[kRsp] = values[kRsp].Plus(-8);
    Store(values[kRsp], 8, value, /*is_pushed=*/true);
  } else if (effects.operation == Operation::kPop || effects.operation == Operation::kLeave) {
    if (effects.operation == Operation::kLeave && values[kRbp].origin == Origin::kStack)
      values[kRsp] = values[kRbp];
    const Value value = values.Load(values[kRsp].offset, 8);
    values.Store(values[kRsp].offset, 8, {});
    values[kRsp] = values[kRsp].Plus(8);
    Write(effects.operation == Operation::kPop ? first
                                               : Operand{.type = Type::kRegister, .base = kRbp},
          value);
  } else if (effects.operation == Operation::kSelect) {
    Select(effects);
  } else if (!Pack(effects)) {
    Compute(effects);
  }
  return {};
}

}  // namespace marchkit::audit
