#include "check/kernel/taints.h"

#include <algorithm>

#include "execution/operands.h"

namespace warpsim {
namespace {

/// For an operation that only moves, clears or sets bits: how many of its first sources it takes
/// them from. The others steer it. 0 for any other.
size_t moved_sources(const Operation& operation) {
  const size_t words = words_of(operation.type);
  switch (operation.opcode) {
    case Opcode::kMove:
    case Opcode::kPointer:
    case Opcode::kShiftLeft:
    case Opcode::kShiftRight:
    case Opcode::kExtractBits:
    case Opcode::kExtend:
      return words;
    case Opcode::kAnd:
    case Opcode::kOr:
    case Opcode::kInsertBits:
    case Opcode::kPermuteBytes:
    case Opcode::kFunnelLeft:
    case Opcode::kFunnelRight:
      return 2 * words;
    case Opcode::kLookupTable:
      return 3;
    case Opcode::kConvert:
      return is_float(operation.type) || is_float(operation.source_type) || operation.modifiers != 0
                 ? 0
                 : words_of(operation.source_type);
    default:
      return 0;
  }
}

bool carries_upward(const Operation& operation) {
  return operation.opcode <= Opcode::kMultiplyAdd && !is_float(operation.type) &&
         operation.modifiers == 0;
}

/// Whether an operation that moves bits does more than a compiler's copy of a struct or a bit-field
/// would. Those shift by whole bytes what is less than a word, and set only bits that they know.
bool is_more_than_copy(const WarpStep& step, uint32_t lane, size_t slot, uint32_t bits) {
  const Instruction& instruction = step.instruction;
  const Opcode opcode = instruction.operation.opcode;
  if (opcode == Opcode::kOr && instruction.source_count == 2 &&
      instruction.operation.type != Type::kPred)
    return !instruction.source_slots[1 - slot].uniform &&
           ((*step.operands.sources[1 - slot])[lane] & bits) != 0 && bits % 0xff == 0;
  if (opcode != Opcode::kShiftLeft && opcode != Opcode::kShiftRight) return false;
  return (*step.operands.sources[instruction.source_count - 1U])[lane] % 8 != 0 ||
         (opcode == Opcode::kShiftLeft && bits == ~0U);
}

/// Turns the undefined bits of the operands into those of the result.
void spread(const Operation& operation, TaintRow& row, LaneMask lanes) {
  const Opcode opcode = operation.opcode;
  const bool narrow = words_of(operation.type) == 1;
  const bool stays = narrow && (opcode == Opcode::kXor || opcode == Opcode::kNot);
  const bool rises = narrow && carries_upward(operation);
  const uint32_t counted = first_lanes(bits_of(operation.source_type));
  const uint32_t whole = opcode >= Opcode::kTestClass && opcode <= Opcode::kCompareOr ? 1 : ~0U;
  for (const uint32_t lane : Bits(lanes)) {
    uint32_t& bits = row[lane].bits &= counted;
    if (rises) {
      bits |= -bits;
    } else if (is_pair(operation.type) && whole != 1) {
      bits = ((bits & 0xffff) != 0 ? 0xffff : 0) | (bits >> 16 != 0 ? 0xffff0000 : 0);
    } else if (!stays && bits != 0) {
      bits = whole;
    }
  }
}

}  // namespace

void Taints::start(size_t rows) {
  lanes_.assign(rows, 0);
  rows_.resize(rows);
  tainted_rows_ = 0;
}

void Taints::set(uint32_t row, uint32_t lane, const Taint& taint) {
  if (taint.bits == 0) return clear(row, lane_bit(lane));
  if (rows_[row] == nullptr) rows_[row] = std::make_unique<TaintRow>();
  if (lanes_[row] == 0) ++tainted_rows_;
  lanes_[row] |= lane_bit(lane);
  (*rows_[row])[lane] = taint;
}

void Taints::repeat_results(const WarpStep& step, LaneMask lanes) {
  const Row& low = *step.operands.sources[0];
  const Row& high = *step.operands.sources[1];
  for (const uint32_t row : step.instruction.destinations()) {
    for (const uint32_t first : Bits(lanes_[row] & step.lanes)) {
      const LaneMask same = lanes & lanes_where([&](uint32_t lane) {
                              return low[lane] == low[first] && high[lane] == high[first];
                            });
      for (const uint32_t lane : Bits(same)) set(row, lane, of({row}, first));
    }
  }
}

/// The lanes must have been cleared.
void Taints::set_results(uint32_t row, const TaintRow& results, LaneMask lanes) {
  if (rows_[row] == nullptr) rows_[row] = std::make_unique<TaintRow>();
  TaintRow& taints = *rows_[row];
  LaneMask tainted = 0;
  for (const uint32_t lane : Bits(lanes)) {
    taints[lane] = results[lane];
    tainted |= results[lane].bits != 0 ? lane_bit(lane) : 0;
  }
  if (tainted != 0 && std::exchange(lanes_[row], lanes_[row] | tainted) == 0) ++tainted_rows_;
}

LaneMask Taints::tainted_lanes(const WarpStep& step, size_t first_source) const {
  LaneMask lanes = 0;
  for (const Operand source : step.instruction.sources().subspan(first_source))
    lanes |= lanes_of(source);
  return lanes & step.lanes;
}

Row Taints::bits_of_source(const WarpStep& step, size_t slot) const {
  const Operand source = step.instruction.source_slots[slot];
  Row bits{};
  for (const uint32_t lane : Bits(lanes_of(source))) bits[lane] = (*rows_[source.index])[lane].bits;
  return bits;
}

/// Runs the instruction with the undefined bits clear and with them set. They reach what differs.
Taints::ResultBits Taints::probe(const WarpStep& step, LaneMask lanes) const {
  const Instruction& instruction = step.instruction;
  std::array<ResultBits, 2> results{};
  for (size_t fill = 0; fill < 2; ++fill) {
    std::array<Row, kMaxSources> sources;
    Operands operands = step.operands;
    for (size_t slot = 0; slot < instruction.source_count; ++slot) {
      if (lanes_of(instruction.source_slots[slot]) == 0) continue;
      const Row bits = bits_of_source(step, slot);
      for (uint32_t lane = 0; lane < kWarpSize; ++lane)
        sources[slot][lane] =
            ((*step.operands.sources[slot])[lane] & ~bits[lane]) | (fill != 0 ? bits[lane] : 0);
      operands.sources[slot] = &sources[slot];
    }
    for (size_t word = 0; word < kMaxDestinations; ++word)
      operands.destinations[word] = &results[fill][word];
    instruction.routine(instruction.operation, operands, lanes);
  }
  for (size_t word = 0; word < instruction.destination_count; ++word) {
    for (uint32_t lane = 0; lane < kWarpSize; ++lane)
      results[0][word][lane] ^= results[1][word][lane];
  }
  return results[0];
}

Taint Taints::selected(const WarpStep& step, uint32_t lane) const {
  Taint choice = of(step.instruction.source_slots[2], lane);
  if (choice.bits == 0)
    return of(step.instruction.source_slots[(*step.operands.sources[2])[lane] != 0 ? 0 : 1], lane);
  choice.bits = ~0U;
  choice.origin.computed = true;
  return choice;
}

/// The lanes in which a source is undefined, and has a say in a word of the result.
LaneMask Taints::lanes_reaching(const WarpStep& step, size_t slot, size_t word) const {
  const Instruction& instruction = step.instruction;
  const Operation& operation = instruction.operation;
  const LaneMask lanes = lanes_of(instruction.source_slots[slot]) & step.lanes;
  if (operation.opcode == Opcode::kMove) return slot == word ? lanes : 0;
  if (lanes == 0 || !carries_upward(operation)) return lanes;
  if (words_of(operation.type) == 2) return word == 0 && slot % 2 == 1 ? 0 : lanes;
  const bool is_factor = operation.opcode >= Opcode::kMultiply && slot < 2;
  return is_factor ? lanes & (nonzero_lanes(*step.operands.sources[1 - slot]) |
                              lanes_of(instruction.source_slots[1 - slot]))
                   : lanes;
}

/// Sets a word's row of results for `lanes` to all undefined bits of the sources, and the origin of
/// the first.
void Taints::gather(const WarpStep& step, size_t word, LaneMask lanes) {
  const Instruction& instruction = step.instruction;
  const size_t moved = moved_sources(instruction.operation);
  TaintRow& results = results_[word];
  LaneMask seen = 0;
  for (size_t slot = 0; slot < instruction.source_count; ++slot) {
    const LaneMask reaching = lanes_reaching(step, slot, word);
    if (reaching == 0) continue;
    const TaintRow& source = *rows_[instruction.source_slots[slot].index];
    for (const uint32_t lane : Bits(reaching & ~seen)) results[lane] = source[lane];
    for (const uint32_t lane : Bits(reaching)) {
      results[lane].bits |= source[lane].bits;
      results[lane].origin.computed = results[lane].origin.computed || slot >= moved ||
                                      source[lane].origin.computed ||
                                      is_more_than_copy(step, lane, slot, source[lane].bits);
    }
    seen |= reaching;
  }
  for (const uint32_t lane : Bits(lanes & ~seen)) results[lane].bits = 0;
}

void Taints::follow(const WarpStep& step) {
  const Instruction& instruction = step.instruction;
  const Operation& operation = instruction.operation;
  const LaneMask tainted = tainted_lanes(step, 0);
  if (tainted == 0) return clear_results(step);
  const size_t words = std::min<size_t>(instruction.destination_count, kMaxDestinations);
  results_.resize(std::max(results_.size(), words));
  for (size_t word = 0; word < words; ++word) gather(step, word, tainted);
  if (operation.opcode == Opcode::kSelect) {
    for (const uint32_t lane : Bits(tainted)) results_[0][lane] = selected(step, lane);
  } else if (moved_sources(operation) == 0) {
    for (size_t word = 0; word < words; ++word) spread(operation, results_[word], tainted);
  } else if (operation.opcode != Opcode::kMove) {
    const ResultBits reached = probe(step, tainted);
    for (size_t word = 0; word < words; ++word) {
      for (const uint32_t lane : Bits(tainted)) results_[word][lane].bits = reached[word][lane];
    }
  }
  clear_results(step);
  for (size_t word = 0; word < words; ++word)
    set_results(instruction.destination_slots[word], results_[word], tainted);
}

void Taints::follow_collective(const WarpStep& step) {
  const Operation& operation = step.instruction.operation;
  if (operation.opcode == Opcode::kShuffle) return follow_shuffle(step);
  const LaneMask tainted = any() ? tainted_lanes(step, 1) : 0;
  if (tainted == 0) return clear_results(step);
  const bool moves = operation.opcode == Opcode::kTransposeMatrix;
  // Each lane's bit of a ballot is its own, and so is each half of a matrix.
  const bool probes = moves || operation.opcode == Opcode::kVote;
  const ResultBits reached = probes ? probe(step, step.lanes) : ResultBits{};
  TaintRow results{};
  for (const uint32_t lane : Bits(step.lanes)) {
    const LaneMask culprits = tainted & (*step.operands.sources[0])[lane];
    if (culprits == 0) continue;
    const Operand culprit =
        step.instruction
            .source_slots[(lanes_of(step.instruction.source_slots[1]) & culprits) != 0 ? 1 : 2];
    results[lane] = {probes ? reached[0][lane] : ~0U,
                     of(culprit, lowest(lanes_of(culprit) & culprits)).origin};
    results[lane].origin.computed |= !moves;
  }
  clear_results(step);
  set_results(step.instruction.destination_slots[0], results, step.lanes);
}

void Taints::follow_shuffle(const WarpStep& step) {
  const Instruction& instruction = step.instruction;
  const Row& members = *step.operands.sources[0];
  const LaneMask partial =
      lanes_where([&](uint32_t lane) { return members[lane] != kAllLanes; }) & step.lanes;
  if (partial == 0 && step.operands.peers == kAllLanes && (!any() || tainted_lanes(step, 1) == 0))
    return clear_results(step);

  // Shuffling the lanes' own numbers says where each result comes from.
  Row numbers;
  for (uint32_t lane = 0; lane < kWarpSize; ++lane) numbers[lane] = lane;
  Row from{};
  Row inside{};
  Operands operands = step.operands;
  operands.sources[1] = &numbers;
  operands.destinations = {&from, &inside};
  operands.peers = kAllLanes;
  instruction.routine(instruction.operation, operands, step.lanes);

  TaintRow results{};
  for (const uint32_t lane : Bits(step.lanes)) {
    const LaneMask giver = lane_bit(from[lane]);
    if (const Taint choice = of(instruction.source_slots[2], lane); choice.bits != 0) {
      results[lane] = {~0U, choice.origin};
      results[lane].origin.computed = true;
    } else if ((giver & (members[lane] | lane_bit(lane)) & step.operands.peers) == 0) {
      const auto thread = static_cast<uint16_t>(step.warp.id().index_in_block * kWarpSize + lane);
      results[lane] = {~0U, {from[lane], step.pc(), thread, Space::kGeneric, true}};
    } else if ((giver & step.lanes) != 0) {
      results[lane] = of(instruction.source_slots[1], from[lane]);
    }
  }
  clear_results(step);
  set_results(step.instruction.destination_slots[0], results, step.lanes);
}

}  // namespace warpsim
