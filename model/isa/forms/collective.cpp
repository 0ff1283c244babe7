#include "isa/combine.h"
#include "isa/forms/forms.h"

// Operations across lanes. Source 0 is each lane's member mask, and source 1 the value it offers.
namespace warpsim {
namespace {

struct LaneResult {
  uint32_t value;
  bool flag;
};

using LaneFunction = LaneResult (*)(const Operation&, const Operands&, uint32_t lane,
                                    LaneMask group);

template <LaneFunction kFunction, bool kHasFlag>
void across_lanes(const Operation& operation, const Operands& operands, LaneMask lanes) {
  // A destination may be a source that later lanes still read.
  std::array<LaneResult, kWarpSize> results{};
  for (const uint32_t lane : Bits(lanes)) {
    const LaneMask group = ((*operands.sources[0])[lane] | lane_bit(lane)) & operands.peers;
    results[lane] = kFunction(operation, operands, lane, group);
  }
  for (const uint32_t lane : Bits(lanes)) {
    (*operands.destinations[0])[lane] = results[lane].value;
    if constexpr (kHasFlag) (*operands.destinations[1])[lane] = results[lane].flag ? 1 : 0;
  }
}

LaneResult shuffle(const Operation& operation, const Operands& operands, uint32_t lane,
                   LaneMask /*group*/) {
  const uint32_t step = (*operands.sources[2])[lane] % kWarpSize;
  const uint32_t control = (*operands.sources[3])[lane];
  const uint32_t segment = control >> 8 & 31;
  const uint32_t bound = (lane & segment) | (control & 31 & ~segment);
  const auto mode = operation.variant_as<ShuffleMode>();
  uint32_t from = (lane & segment) | (step & ~segment);
  if (mode == ShuffleMode::kUp) from = lane - step;
  if (mode == ShuffleMode::kDown) from = lane + step;
  if (mode == ShuffleMode::kButterfly) from = lane ^ step;
  const bool inside = mode == ShuffleMode::kUp ? step <= lane && from >= bound : from <= bound;
  if (!inside) from = lane;
  // PTX leaves open what an idle lane gives. Silicon gives zero, and NVIDIA's own code relies on
  // it.
  return {(operands.peers & lane_bit(from)) != 0 ? (*operands.sources[1])[from] : 0, inside};
}

LaneResult vote(const Operation& operation, const Operands& operands, uint32_t /*lane*/,
                LaneMask group) {
  const LaneMask ayes = nonzero_lanes(*operands.sources[1]) & group;
  const auto mode = operation.variant_as<VoteMode>();
  if (mode == VoteMode::kBallot) return {ayes, false};
  bool carried = ayes == group;
  if (mode == VoteMode::kAny) carried = ayes != 0;
  if (mode == VoteMode::kUniform) carried = carried || ayes == 0;
  return {carried ? 1U : 0U, false};
}

LaneResult match(const Operation& operation, const Operands& operands, uint32_t lane,
                 LaneMask group) {
  LaneMask same = group;
  for (uint32_t word = 0; word < words_of(operation.type); ++word) {
    const Row& values = *operands.sources[1 + word];
    for (const uint32_t other : Bits(group)) {
      if (values[other] != values[lane]) same &= ~lane_bit(other);
    }
  }
  const bool all = same == group;
  return {all || operation.variant_as<VoteMode>() == VoteMode::kAny ? same : 0, all};
}

LaneResult reduce(const Operation& operation, const Operands& operands, uint32_t /*lane*/,
                  LaneMask group) {
  const Row& values = *operands.sources[1];
  uint32_t total = values[lowest(group)];
  for (const uint32_t other : Bits(group & (group - 1))) {
    total = low_word(combine(operation, total, values[other], 0));
  }
  return {total, false};
}

LaneResult elect(const Operation& /*operation*/, const Operands& /*operands*/, uint32_t lane,
                 LaneMask group) {
  return {lowest(group), lane == lowest(group)};
}

LaneResult transpose(const Operation& /*operation*/, const Operands& operands, uint32_t lane,
                     LaneMask /*group*/) {
  const auto half_of_row = [&](uint32_t row) {
    return (*operands.sources[1])[4 * row + lane / 8] >> lane / 4 % 2 * 16 & 0xffff;
  };
  return {half_of_row(lane % 4 * 2) | half_of_row(lane % 4 * 2 + 1) << 16, false};
}

template <LaneFunction kFunction, bool kHasFlag>
constexpr std::array<Routine, 2> kAcross{across_lanes<kFunction, kHasFlag>,
                                         across_lanes<kFunction, kHasFlag>};

constexpr auto kCollectiveForms = std::to_array<Form>({
    {Opcode::kShuffle, kInt32, CostClass::kShuffle, kAcross<shuffle, true>},
    {Opcode::kVote, {Type::kPred, Type::kU32}, CostClass::kLogic, kAcross<vote, false>},
    {Opcode::kMatch, kInt32 | kInt64, CostClass::kCompare, kAcross<match, true>},
    {Opcode::kReduce, kInt32, CostClass::kShuffle, kAcross<reduce, false>},
    {Opcode::kElect, kInt32, CostClass::kLogic, kAcross<elect, true>},
    {Opcode::kTransposeMatrix, kInt32, CostClass::kShuffle, kAcross<transpose, false>},
});

}  // namespace

std::span<const Form> collective_forms() { return kCollectiveForms; }

}  // namespace warpsim
