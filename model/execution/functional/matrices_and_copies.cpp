#include "execution/functional/block_runner.h"
#include "execution/operands.h"
#include "execution/shared_operations.h"
#include "isa/matrix/multiply.h"

namespace warpsim {

// The runner's tensor cores, asynchronous copies and clusters. Each copy is done at once.

void BlockRunner::gather(const Instruction& instruction, const Row* registers, Operands& operands) {
  gathered_.resize(
      std::max<size_t>(gathered_.size(), instruction.source_count + instruction.destination_count));
  Row* next = gathered_.data();
  for (const Operand& source : instruction.sources())
    *next++ = source.uniform ? launch_.uniforms[source.index] : registers[source.index];
  bind_gathered(instruction, gathered_.data(), operands);
}

Warp::Status BlockRunner::run_gathered(Place& place, Warp& warp, const Instruction& instruction) {
  Row* registers = registers_of(place, warp).data();
  Operands operands;
  gather(instruction, registers, operands);

  LaneMask lanes = enabled_lanes(instruction, registers, warp.active());
  const Warp::Status status = warp.step(instruction, operands, lanes, 0);
  ++outcome.warp_instructions;
  outcome.thread_instructions += count_of(lanes);
  if (lanes == 0) return status;
  accessor_.warp = warp.id();
  if (is_product(instruction.operation.opcode)
          ? !multiply(place, instruction, operands)
          : !access_memory(place, warp, instruction, operands, lanes))
    return Warp::Status::kFaulted;
  scatter_results(instruction, operands, registers, lanes);
  return status;
}

bool BlockRunner::multiply(Place& place, const Instruction& instruction, Operands& operands) {
  if (instruction.product.of_warpgroup) {
    if (!tiles_) tiles_ = std::make_unique<MatrixTiles>();
    operands.tiles = tiles_.get();
    if (const auto beyond = fetch_tiles(place.shared, instruction.product, operands.sources[0],
                                        accessor_.warp.index_in_block, *tiles_)) {
      home_.fault = as_bad_descriptor(launch_.fault_of({}, accessor_.warp, instruction, 0), *beyond,
                                      launch_.shared_bytes());
      return false;
    }
  }
  multiply_matrices(instruction, operands);
  return true;
}

bool BlockRunner::copy_async(Place& place, const Instruction& instruction, Operands operands,
                             LaneMask lanes) {
  std::array<Row, kMaxDestinations> data{};
  for (size_t i = 0; i < data.size(); ++i) operands.destinations[i] = &data[i];
  ResolvedAccess landing;
  if (!resolve_landing(accessor_, instruction, operands, lanes, landing) ||
      !transfer(place, instruction, operands, lanes))
    return false;
  access_shared(place.shared.data(), instruction, operands, landing);
  ++activity().events;
  return true;
}

bool BlockRunner::copy_in_bulk(Place& place, const Instruction& instruction,
                               const Operands& operands, LaneMask lanes) {
  using Way = BulkShape::Way;
  const Way way = instruction.bulk.way;
  // A tensor map in global memory would be one more read to keep track of.
  if (held_ != nullptr) return false;
  pieces_.clear();
  if (!plan_bulk_copy(accessor_, instruction, operands, lanes, accessor_.launch().memory->reader(),
                      pieces_))
    return false;
  ++activity().events;
  for (const BulkPiece& piece : pieces_) {
    uint8_t* global = piece.region != nullptr && piece.inside_bytes != 0
                          ? piece.region->at(piece.address)
                          : nullptr;
    if (global != nullptr &&
        !tell_of_range(*piece.region, piece.address, piece.inside_bytes, way == Way::kOut))
      return false;
    Parcel parcel = way == Way::kIn ? piece.parcel_of(global) : Parcel{piece.shared};
    if (way == Way::kAcross)
      std::memcpy(parcel.data.data(), &place.shared[piece.address], parcel.bytes);
    if (way == Way::kOut) {
      parcel.collect(place.shared.data());
      apply_elements(parcel.operation, global, parcel.data.data(), piece.inside_bytes);
    }
    for (const uint32_t rank : Bits(piece.blocks)) {
      uint8_t* shared = shared_of(place, rank, instruction, piece.lane);
      if (shared == nullptr) return false;
      parcel.deliver(shared);
    }
  }
  return true;
}

bool BlockRunner::access_other_blocks(const Place& place, const Instruction& instruction,
                                      const Operands& operands) {
  ResolvedAccess there;
  for (LaneMask left = access_.remote; left != 0; left &= ~there.shared) {
    const uint32_t rank = narrow_to_one_block(access_, left, there);
    uint8_t* shared = shared_of(place, rank, instruction, lowest(left));
    if (shared == nullptr) return false;
    activity().events += access_shared(shared, instruction, operands, there) ? 1U : 0U;
  }
  return true;
}

uint8_t* BlockRunner::shared_of(const Place& place, uint32_t rank, const Instruction& instruction,
                                uint32_t lane) {
  Place& other = places[place.number - accessor_.warp.rank + rank];
  if (!other.barriers.all_ended()) return other.shared.data();
  accessor_.fault = as_missing_block(accessor_.raise({}, instruction, lane), rank);
  return nullptr;
}

}  // namespace warpsim
