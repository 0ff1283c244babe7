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

/// A shift by whole bytes is how compilers copy a struct that is not aligned.
bool scales(const WarpStep& step, uint32_t lane) {
  const Opcode opcode = step.instruction.operation.opcode;
  return (opcode == Opcode::kShiftLeft || opcode == Opcode::kShiftRight) &&
         (*step.operands.sources[step.instruction.source_count - 1U])[lane] % 8 != 0;
}

/// The bits of a result that depend on these bits of the operands.
uint32_t spread(const Operation& operation, uint32_t bits) {
  const Opcode opcode = operation.opcode;
  const bool narrow_result = words_of(operation.type) == 1;
  if (bits_of(operation.source_type) < 32) bits &= first_lanes(bits_of(operation.source_type));
  if (bits == 0 || (narrow_result && (opcode == Opcode::kXor || opcode == Opcode::kNot)))
    return bits;
  if (opcode >= Opcode::kTestClass && opcode <= Opcode::kCompareOr) return 1;
  if (is_pair(operation.type))
    return ((bits & 0xffff) != 0 ? 0xffff : 0) | (bits >> 16 != 0 ? 0xffff0000 : 0);
  const bool carries_upward =
      opcode <= Opcode::kMultiplyAdd && !is_float(operation.type) && operation.modifiers == 0;
  return carries_upward && narrow_result ? bits | -bits : ~0U;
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

void Taints::set_results(const WarpStep& step, size_t word, const TaintRow& results) {
  for (const uint32_t lane : Bits(step.lanes))
    set(step.instruction.destination_slots[word], lane, results[lane]);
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

/// For an operation that moves bits, it has them all. The probe then narrows them down.
Taint Taints::result_of(const WarpStep& step, size_t word, uint32_t lane) const {
  const Instruction& instruction = step.instruction;
  if (instruction.operation.opcode == Opcode::kSelect) return selected(step, lane);
  if (instruction.operation.opcode == Opcode::kMove)
    return of(instruction.source_slots[word], lane);
  const size_t moved = moved_sources(instruction.operation);
  Taint result;
  bool computed = scales(step, lane);
  for (size_t slot = instruction.source_count; slot-- > 0;) {
    const Taint source = of(instruction.source_slots[slot], lane);
    if (source.bits == 0) continue;
    result = {result.bits | source.bits, source.origin};
    computed = computed || source.origin.computed || slot >= moved;
  }
  result.origin.computed = computed;
  if (result.bits != 0) result.bits = moved != 0 ? ~0U : spread(instruction.operation, result.bits);
  return result;
}

void Taints::follow(const WarpStep& step) {
  const Instruction& instruction = step.instruction;
  const LaneMask tainted = tainted_lanes(step, 0);
  if (tainted == 0) return clear_results(step);
  const size_t words = std::min<size_t>(instruction.destination_count, kMaxDestinations);
  const bool probes =
      moved_sources(instruction.operation) != 0 && instruction.operation.opcode != Opcode::kMove;
  const ResultBits reached = probes ? probe(step, tainted) : ResultBits{};

  results_.resize(std::max(results_.size(), words));

  for (size_t word = 0; word < words; ++word) {
    for (const uint32_t lane : Bits(tainted)) {
      results_[word][lane] = result_of(step, word, lane);
      if (probes) results_[word][lane].bits &= reached[word][lane];
    }
  }
  clear_results(step);
  for (size_t word = 0; word < words; ++word) {
    for (const uint32_t lane : Bits(tainted))
      set(instruction.destination_slots[word], lane, results_[word][lane]);
  }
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
    results[lane] = {probes ? reached[0][lane] : ~0U, result_of(step, 0, lowest(culprits)).origin};
    if (moves) results[lane].origin = of(step.instruction.source_slots[1], lowest(culprits)).origin;
  }
  clear_results(step);
  set_results(step, 0, results);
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
  set_results(step, 0, results);
}

}  // namespace warpsim
