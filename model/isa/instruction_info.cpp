#include "isa/instruction_info.h"

namespace warpsim {
namespace {

InstructionInfo::Kind public_kind(Opcode opcode) {
  using Kind = InstructionInfo::Kind;
  switch (opcode) {
    case Opcode::kLoad:
    case Opcode::kLoadMatrix:
    case Opcode::kCopyAsync:
      return Kind::kLoad;
    case Opcode::kStore:
    case Opcode::kStoreMatrix:
      return Kind::kStore;
    case Opcode::kAtomic:
      return Kind::kAtomic;
    case Opcode::kTexture:
      return Kind::kTexture;
    case Opcode::kBranch:
    case Opcode::kCall:
    case Opcode::kReturn:
    case Opcode::kExit:
      return Kind::kBranch;
    case Opcode::kBarrier:
    case Opcode::kBarrierArrive:
      return Kind::kBarrier;
    default:
      return opcode <= Opcode::kStep || is_product(opcode) ? Kind::kArithmetic : Kind::kOther;
  }
}

}  // namespace

InstructionInfo::Space public_space(Space space) {
  using Public = InstructionInfo::Space;
  switch (space) {
    case Space::kGeneric:
      return Public::kGeneric;
    case Space::kGlobal:
      return Public::kGlobal;
    case Space::kShared:
    case Space::kCluster:
      return Public::kShared;
    case Space::kLocal:
      return Public::kLocal;
    default:
      return Public::kConstant;
  }
}

InstructionInfo info_of(const Instruction& instruction, uint32_t pc) {
  const Opcode opcode = instruction.operation.opcode;
  return {
      pc, public_kind(opcode),
      has_address(opcode) ? public_space(instruction.access.space) : InstructionInfo::Space::kNone};
}

}  // namespace warpsim
