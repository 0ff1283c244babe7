#include "execution/reachability.h"

#include <unordered_set>
#include <vector>

namespace warpsim {
namespace {

enum class Verdict : uint8_t { kGoOn, kStop, kFound };

/// Searches the code of one function from `start` on.
template <class Judge>
bool finds_from(const Program& program, uint32_t start, Judge judge) {
  std::unordered_set<uint32_t> seen;
  for (std::vector<uint32_t> pending{start}; !pending.empty();) {
    const uint32_t pc = pending.back();
    pending.pop_back();
    if (pc >= program.length || !seen.insert(pc).second) continue;
    const Instruction& instruction = program.code[pc];
    const Opcode opcode = instruction.operation.opcode;
    const Verdict verdict = judge(pc, opcode);
    if (verdict == Verdict::kFound) return true;
    if (verdict == Verdict::kStop) continue;
    if (opcode == Opcode::kBranch) pending.push_back(instruction.target);
    const bool leaves =
        opcode == Opcode::kBranch || opcode == Opcode::kExit || opcode == Opcode::kReturn;
    if (!leaves || instruction.guard != Guard::kAlways) pending.push_back(pc + 1);
  }
  return false;
}

}  // namespace

bool can_reach(const Program& program, uint32_t from, uint32_t to) {
  return finds_from(program, from, [to](uint32_t pc, Opcode /*opcode*/) {
    return pc == to ? Verdict::kFound : Verdict::kGoOn;
  });
}

bool have_bypassed_barrier(const Program& program, uint32_t join, uint32_t barrier) {
  const auto is_aligned = [&program](uint32_t pc) {
    return program.code[pc].operation.variant_as<BarrierKind>() == BarrierKind::kAligned;
  };
  const auto may_count_for_it = [&](uint32_t pc, Opcode opcode) {
    if (opcode == Opcode::kBarrier || opcode == Opcode::kBarrierArrive)
      return pc != barrier && is_aligned(pc) ? Verdict::kStop : Verdict::kFound;
    const bool out_of_sight =
        opcode == Opcode::kExit || opcode == Opcode::kReturn || opcode == Opcode::kCall;
    return out_of_sight ? Verdict::kFound : Verdict::kGoOn;
  };
  return is_aligned(barrier) && !finds_from(program, join, may_count_for_it) &&
         can_reach(program, barrier, join);
}

}  // namespace warpsim
