#include "check/kernel/pointers.h"

namespace warpsim {
namespace {

Pointer confuse(Pointer pointer, LaneMask lanes) {
  pointer.lanes &= ~lanes;
  pointer.confused |= lanes;
  return pointer;
}

Pointer sum_of_pointers(Pointer a, const Pointer& b) {
  const LaneMask both = a.any() & b.any();
  a.assign(b, b.any());
  return confuse(a, both);
}

/// That of two into one variable is a plain number.
Pointer difference_of_pointers(Pointer a, const Pointer& b) {
  const LaneMask plain = a.variable == b.variable && a.start == b.start ? a.lanes & b.lanes : 0;
  a.lanes &= ~plain;
  return confuse(a, b.any() & ~plain);
}

}  // namespace

Pointer Pointers::result_of(const WarpStep& step, LaneMask involved) const {
  const Instruction& instruction = step.instruction;
  const auto source = [&](size_t slot) { return of(instruction.source_slots[slot]); };
  const auto value = [&](size_t slot) {
    return (*step.operands.sources[slot])[lowest(step.lanes)];
  };
  const size_t words = words_of(instruction.operation.type);
  switch (instruction.operation.opcode) {
    case Opcode::kPointer:
      return {value(1), value(0) % kWindowBytes, kAllLanes};
    case Opcode::kMove:
      return source(0);
    case Opcode::kAdd:
    case Opcode::kOr:
    case Opcode::kXor:
      return sum_of_pointers(source(0), source(words));
    case Opcode::kSubtract:
      return difference_of_pointers(source(0), source(words));
    case Opcode::kAnd:
      // A mask that aligns a pointer keeps its upper bits.
      return confuse(source(0),
                     (value(words) & kWindowBytes / 2) != 0 ? source(words).any() : involved);
    case Opcode::kMultiplyAdd:
      return confuse(source(2 * words), source(0).any() | source(words).any());
    case Opcode::kMultiplyAddWide:
      return confuse(source(2), source(0).any() | source(1).any());
    case Opcode::kInsertBits:
      // As mapa does, to name the same variable in another block.
      return confuse(source(1),
                     words == 1 && value(2) == lowest(kWindowBytes) ? source(0).any() : involved);
    case Opcode::kSelect: {
      Pointer chosen = source(1);
      chosen.assign(source(0), nonzero_lanes(*step.operands.sources[2]));
      return chosen;
    }
    default:
      return confuse({}, involved);
  }
}

}  // namespace warpsim
