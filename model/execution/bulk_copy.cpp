#include "execution/bulk_copy.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "execution/memory_access.h"
#include "isa/combine.h"
#include "isa/mbarrier.h"
#include "isa/soft_float.h"

namespace warpsim {
namespace {

constexpr uint16_t kNanFill = 0x7ff7;

uint32_t rounded_to_tf32(uint32_t bits) {
  constexpr FloatFormat kFormat = format_of(Type::kTf32);
  return low_word(
      encode(kFormat, decode(format_of(Type::kF32), bits), Rounding::kNearestEven, false) << 13);
}

/// Of one lane.
class BulkPlanner {
 public:
  BulkPlanner(Accessor& accessor, const Instruction& instruction, const Row* sources, uint32_t lane,
              const DeviceReader& read_global, std::vector<BulkPiece>& pieces)
      : accessor_(accessor),
        instruction_(instruction),
        shape_(instruction.bulk),
        sources_(sources),
        lane_(lane),
        read_global_(read_global),
        pieces_(pieces) {
    pattern_.lane = static_cast<uint8_t>(lane);
    if (shape_.reduces) pattern_.shared.operation = instruction.operation;
    pattern_.shared.operation.opcode = shape_.reduces ? Opcode::kAtomic : Opcode::kStore;
  }

  bool plan() {
    const uint64_t other = join_words(source(BulkShape::kOther), source(BulkShape::kOtherHigh));
    if (shape_.way == Way::kOut) {
      pattern_.shared.offset = source(BulkShape::kShared) - accessor_.warp.shared_base();
    } else if (!find_blocks(shape_.way == Way::kIn ? source(BulkShape::kShared)
                                                   : low_word(other))) {
      return false;
    }
    if (shape_.rank != 0) return plan_box(other);

    const uint32_t bytes = source(BulkShape::kSize);
    if (bytes % kChunkBytes != 0)
      return reject(fmt::format("a bulk copy of {} bytes, which is no multiple of 16", bytes));
    if (!check_shared(pattern_.shared.offset, bytes, kChunkBytes)) return false;
    if (shape_.way != Way::kAcross) return add_run(other, bytes, bytes);
    const uint32_t from = source(BulkShape::kShared) - accessor_.warp.shared_base();
    return check_shared(from, bytes, kChunkBytes) && add_run(from, bytes, bytes);
  }

 private:
  using Way = BulkShape::Way;

  [[nodiscard]] uint32_t source(size_t index) const { return sources_[index][lane_]; }
  bool reject(std::string reason) {
    return accessor_.reject(instruction_, lane_, std::move(reason));
  }
  bool reject(bool aligned, Space space, uint64_t address) {
    return accessor_.reject(
        aligned ? Fault::Kind::kIllegalAddress : Fault::Kind::kMisalignedAddress, instruction_,
        lane_, space, address);
  }

  bool check_shared(uint32_t offset, uint64_t bytes, uint32_t alignment) {
    const uint32_t size = accessor_.launch().shared_bytes();
    if (offset % alignment != 0) return reject(false, Space::kShared, offset);
    return offset + bytes <= size || reject(true, Space::kShared, std::max(offset, size));
  }

  /// Those that the data goes to, and their mbarrier.
  bool find_blocks(uint32_t address) {
    const Launch& launch = accessor_.launch();
    const uint32_t blocks = launch.program->uses_clusters ? launch.cluster_blocks() : 1;
    const uint32_t barrier = source(BulkShape::kBarrier);
    if (address / kWindowBytes >= blocks) return reject(true, Space::kCluster, address);
    if (barrier / kWindowBytes != address / kWindowBytes && !shape_.multicast)
      return reject("a bulk copy whose mbarrier is not in the block that it goes to");
    pattern_.blocks = static_cast<uint16_t>(shape_.multicast ? source(BulkShape::kBlocks)
                                                             : 1U << address / kWindowBytes);
    if (pattern_.blocks >> blocks != 0)
      return reject(fmt::format("a multicast to the blocks {:#x} of a cluster of {}",
                                pattern_.blocks, blocks));
    pattern_.shared.offset = address % kWindowBytes;
    pattern_.shared.barrier = barrier % kWindowBytes;
    return check_shared(pattern_.shared.barrier, sizeof(uint64_t), sizeof(uint64_t));
  }

  /// The next `bytes` of shared memory, of which the first `inside` have their place at `address`.
  bool add_run(uint64_t address, uint32_t bytes, uint32_t inside) {
    const Region* region = nullptr;
    if (inside != 0 && shape_.way != Way::kAcross) {
      if (address % kChunkBytes != 0) return reject(false, Space::kGlobal, address);
      region = accessor_.region_of(instruction_, address);
      if (region == nullptr) return reject(true, Space::kGlobal, address);
      if (!region->holds(address, inside)) {
        reject(true, Space::kGlobal, std::max(address, region->address + region->bytes));
        if (address + inside > region->address + region->backed_bytes) return false;
        accessor_.let_fault_pass();
      }
    }
    // An atomic has a lane for each element.
    const uint32_t most =
        shape_.reduces ? std::min(kLineBytes, kWarpSize * bytes_of(pattern_.shared.operation.type))
                       : kLineBytes;
    for (uint32_t done = 0; done < bytes;) {
      const uint32_t count = std::min(bytes - done, most - low_word(address + done) % most);
      BulkPiece piece = pattern_;
      piece.shared.bytes = static_cast<uint16_t>(count);
      piece.address = address + done;
      piece.region = region;
      piece.inside_bytes = static_cast<uint16_t>(std::min(count, inside - std::min(inside, done)));
      if (shape_.way != Way::kOut || piece.inside_bytes != 0) pieces_.push_back(piece);
      pattern_.shared.offset += count;
      done += count;
    }
    return true;
  }

  bool read_map(uint64_t address, TensorMap& map) {
    const Launch& launch = accessor_.launch();
    const auto [space, offset] = split_generic(address);
    if (space == Space::kGlobal && address % (sizeof map / 2) != 0)
      return reject(fmt::format("a tensor map at {:#x}, which is no multiple of 64", address));
    const uint8_t* bytes = space == Space::kGlobal ? read_global_(address, sizeof map) : nullptr;
    if (space == Space::kParameter && offset + sizeof map <= launch.parameters.size())
      bytes = &launch.parameters[offset];
    if (bytes == nullptr) {
      return reject(
          fmt::format("a tensor map at {:#x}, which is not in global or constant memory, nor a "
                      "__grid_constant__ parameter",
                      address));
    }
    std::memcpy(&map, bytes, sizeof map);
    if (const std::optional<std::string> flaw = map.flaw())
      return reject("a bad tensor map: " + *flaw);
    return map.last_axis + 1 == shape_.rank ||
           reject(fmt::format("a {}-D copy with a tensor map of rank {}", shape_.rank,
                              map.last_axis + 1));
  }

  [[nodiscard]] int64_t corner(size_t axis) const {
    return static_cast<int32_t>(source(BulkShape::kSize + axis));
  }

  bool check_corner(const TensorMap& map) {
    if (corner(0) * bytes_of(map.type()) % kChunkBytes != 0)
      return reject(
          fmt::format("a box from element {}, whose offset is no multiple of 16 bytes", corner(0)));
    for (size_t axis = 0; axis < shape_.rank; ++axis) {
      if (shape_.way == Way::kOut && corner(axis) < 0)
        return reject("a store of a box with a negative coordinate");
    }
    return true;
  }

  bool plan_box(uint64_t map_address) {
    TensorMap map;
    if (!read_map(map_address, map) || !check_corner(map)) return false;
    Operation& operation = pattern_.shared.operation;
    operation.type = map.type();
    if (map.data_type == TensorMap::kFlushedF32 || map.data_type == TensorMap::kFlushedTf32)
      operation.modifiers |= kFlushToZero;
    if (shape_.reduces && operation.type == Type::kTf32) operation.type = Type::kF32;
    if (shape_.reduces && !can_reduce_in_bulk(operation))
      return reject("a reduction that the tensor map's type does not have");
    pattern_.shared.span_bytes = static_cast<uint16_t>(map.span_bytes());
    pattern_.fill = map.fills_with_nan != 0 ? kNanFill : 0;

    uint32_t rows = 1;
    for (size_t axis = 1; axis < shape_.rank; ++axis) rows *= map.count_along(axis);
    // A row that is narrower than its swizzle leaves a gap.
    const uint32_t pitch = std::max(map.row_bytes(), map.span_bytes());
    const uint32_t first = pattern_.shared.offset;
    if (!check_shared(first, uint64_t{rows} * pitch, kLineBytes)) return false;
    for (uint32_t row = 0; row < rows; ++row) {
      pattern_.shared.offset = first + row * pitch;
      if (!add_row(map, row)) return false;
    }
    return true;
  }

  bool add_row(const TensorMap& map, uint32_t row) {
    const auto size = [&map](size_t axis) { return int64_t{map.sizes[axis] - 1} + 1; };
    const int64_t bytes = map.row_bytes();
    uint64_t address = map.address;
    for (size_t axis = 1; axis < shape_.rank; row /= map.count_along(axis++)) {
      const int64_t place = corner(axis) + int64_t{row % map.count_along(axis)} * map.steps[axis];
      if (place < 0 || place >= size(axis)) return add_run(0, map.row_bytes(), 0);
      address += static_cast<uint64_t>(place) * map.strides[axis - 1];
    }
    const int64_t start = corner(0) * bytes_of(map.type());
    const int64_t before = std::clamp<int64_t>(-start, 0, bytes);
    // A store writes whole chunks, also the one in which the tensor's row ends.
    const auto end = round_up<int64_t>(size(0) * bytes_of(map.type()),
                                       shape_.way == Way::kOut ? kChunkBytes : 1);
    const int64_t inside = std::clamp<int64_t>(end - start - before, 0, bytes - before);
    return add_run(0, static_cast<uint32_t>(before), 0) &&
           add_run(address + static_cast<uint64_t>(start + before),
                   static_cast<uint32_t>(bytes - before), static_cast<uint32_t>(inside));
  }

  Accessor& accessor_;
  const Instruction& instruction_;
  const BulkShape& shape_;
  const Row* sources_;
  uint32_t lane_;
  const DeviceReader& read_global_;
  std::vector<BulkPiece>& pieces_;
  /// The next piece, as far as it is known.
  BulkPiece pattern_;
};

}  // namespace

void apply_elements(const Operation& operation, uint8_t* to, const uint8_t* from, size_t bytes) {
  if (operation.opcode == Opcode::kStore) {
    std::memcpy(to, from, bytes);
    return;
  }
  const size_t size = bytes_of(operation.type);
  for (size_t done = 0; done < bytes; done += size) {
    uint64_t old = 0;
    uint64_t operand = 0;
    std::memcpy(&old, to + done, size);
    std::memcpy(&operand, from + done, size);
    const uint64_t updated = combine(operation, old, operand, 0);
    std::memcpy(to + done, &updated, size);
  }
}

void Parcel::collect(const uint8_t* shared) {
  for (uint32_t done = 0; done < bytes; done += kChunkBytes)
    std::memcpy(&data[done], shared + swizzled(offset + done, span_bytes), kChunkBytes);
}

bool Parcel::deliver(uint8_t* shared) const {
  for (uint32_t done = 0; done < bytes; done += kChunkBytes)
    apply_elements(operation, shared + swizzled(offset + done, span_bytes), &data[done],
                   kChunkBytes);
  uint64_t before = 0;
  std::memcpy(&before, shared + barrier, sizeof before);
  const uint64_t after = after_arrival(before, 0, -uint32_t{bytes}, false);
  std::memcpy(shared + barrier, &after, sizeof after);
  return phase_of(after) != phase_of(before);
}

Parcel BulkPiece::parcel_of(const uint8_t* global) const {
  Parcel parcel{shared};
  if (inside_bytes != 0) std::memcpy(parcel.data.data(), global, inside_bytes);
  for (size_t i = 0; shared.operation.type == Type::kTf32 && i < inside_bytes; i += kWordBytes) {
    uint32_t bits = 0;
    std::memcpy(&bits, &parcel.data[i], sizeof bits);
    bits = rounded_to_tf32(bits);
    std::memcpy(&parcel.data[i], &bits, sizeof bits);
  }
  for (size_t i = inside_bytes; i < shared.bytes; ++i)
    parcel.data[i] = static_cast<uint8_t>(fill >> i % 2 * 8);
  return parcel;
}

bool plan_bulk_copy(Accessor& accessor, const Instruction& instruction, const Operands& operands,
                    LaneMask lanes, const DeviceReader& read_map, std::vector<BulkPiece>& pieces) {
  for (const uint32_t lane : Bits(lanes)) {
    if (!BulkPlanner(accessor, instruction, operands.sources[0], lane, read_map, pieces).plan())
      return false;
  }
  return true;
}

}  // namespace warpsim
