// Carries out one function's instructions on Values.

#ifndef MARCHKIT_TOOLS_AUDIT_DISPATCH_MACHINE_H_
#define MARCHKIT_TOOLS_AUDIT_DISPATCH_MACHINE_H_

#include <cstdint>
#include <map>
#include <set>

#include "tools/audit/code/walk.h"
#include "tools/audit/code/x86_64/effects.h"
#include "tools/audit/dispatch/knowledge.h"
#include "tools/audit/dispatch/program.h"
#include "tools/audit/dispatch/values.h"

namespace marchkit::audit {

class Machine {
 public:
  // An address that is called, or that goes where it is no longer followed.
  struct Use {
    enum class How : uint8_t {
      kCalled,
      kPassed,
      kMaybePassed,  // Unless the path that led here left something else.
      kHeld,         // On the stack or in a register, which counts only if no other use is seen.
      kLost,         // To another one, where paths meet.
    };

    uint64_t address = 0;
    uint32_t block = 0;
    How how = How::kPassed;

    auto operator<=>(const Use&) const = default;
  };

  // `inner` has the offsets at which the function takes the addresses of parts of structures.
  Machine(const Program& program, Node function, const std::set<int32_t>& inner,
          Knowledge& knowledge)
      : program_(program), function_(function), inner_(inner), knowledge_(knowledge) {}

  // `behind` is the taint of the checks that guard the block, if any do. A kernel, which has
  // wide code behind a check, computes the same on any CPU, so its constants are no answers.
  void Enter(uint32_t block, const Values& start, Taint behind, bool is_kernel) {
    is_kernel_ = is_kernel;
    block_ = block;
    values = start;
    behind_ = behind;
  }

  // Returns the taint of what decides where control goes next.
  Taint Run(const Step& step, const Effects& effects);

  void Escape(const Value& value, Use::How how = Use::How::kPassed);
  // Notes that an answer picks a value from among others.
  void Choose(const Value& value);

  Values values;
  Summary summary;
  std::set<uint64_t> tables;  // Those of `choices` of which an answer picks an entry.
  Strength strongest = 0;     // Of the answers that the function gets by itself.
  std::set<Use> uses;
  std::map<uint64_t, uint32_t> choices;  // With the first block that chooses each.

 private:
  bool IsWide(uint64_t address) const;
  void ChooseFrom(const Value& table);
  Taint OfMember(const Value& place, uint8_t size) const;
  Value Constant(uint64_t number) const;
  bool IsIdleZero(const Operand& to) const;
  Value PlaceOf(const Operand& operand) const;
  bool IsIndexed(const Operand& operand) const;
  Value Read(const Operand& operand);
  Value Load(const Value& place, uint8_t size, bool is_indexed);
  void Write(const Operand& operand, const Value& value);
  void Store(const Value& place, uint8_t size, const Value& value, bool is_pushed = false);
  void CopyAnswers();
  bool Pack(const Effects& effects);
  void Compute(const Effects& effects);
  void Select(const Effects& effects);
  void Call(const Value& callee, bool is_jump);
  void ShareMembers(const Value& structure);
  void Apply(Node callee, bool is_jump);
  void Return();
  void Deliver(const Value& value);

  const Program& program_;
  const Node function_;
  const std::set<int32_t>& inner_;
  Knowledge& knowledge_;
  uint32_t block_ = 0;
  Taint behind_;
  bool is_kernel_ = false;
};

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_DISPATCH_MACHINE_H_
