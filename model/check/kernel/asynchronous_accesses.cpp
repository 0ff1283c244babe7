#include "check/kernel/accesses.h"
#include "check/kernel/signals.h"
#include "check/kernel/undefined.h"
#include "execution/shared_operations.h"
#include "isa/matrix/tiles.h"

namespace warpsim {

// Copies, wgmma and textures. The runner does each at once, but its accesses belong to an agent of
// their own, of which a thread learns only when it waits.

namespace {

uint32_t unwritten_at(const Located& located, uint32_t lane, uint32_t bytes) {
  return (located.shadowed() & lane_bit(lane)) != 0
             ? located.pages[lane]->unwritten(located.offsets[lane], bytes)
             : 0;
}

void mark_copied(CheckedGrid& grid, const WarpStep& step, const Located& to, uint32_t lane,
                 uint32_t bytes, uint32_t unwritten) {
  if ((to.shadowed() & ~to.host_visible & lane_bit(lane)) == 0) return;
  to.pages[lane]->set_unwritten(to.offsets[lane], bytes, unwritten);
  if (unwritten == 0 || to.shared == 0) return;
  for (uint64_t address = to.addresses[lane]; address < to.addresses[lane] + bytes;
       address += kWordBytes)
    grid.block_of(step, address / kWindowBytes).origins.erase(address % kWindowBytes / kWordBytes);
}

}  // namespace

void Accesses::copy_async(const WarpStep& step) {
  const Instruction& instruction = step.instruction;
  const uint32_t bytes = instruction.access.bytes();
  const Agent agent = agent_of(kFirstCopier, step.warp.id().index_in_block);
  Row unwritten{};
  for (LaneMask left = addressing_lanes(instruction, step.operands, step.lanes); left != 0;) {
    const uint32_t count = copied_bytes(instruction, step.operands, lowest(left));
    const LaneMask lanes = left & lanes_where([&](uint32_t lane) {
                             return copied_bytes(instruction, step.operands, lane) == count;
                           });
    const Located from = locate(step, lanes, count);
    races_.check(step, grid_.access_of(step, {}, agent), from, 0, count);
    for (const uint32_t lane : Bits(lanes)) unwritten[lane] = unwritten_at(from, lane, count);
    left &= ~lanes;
  }

  Locator locator(grid_, step,
                  grid_.warp_of(step).pointers.of(instruction.source_slots[kFirstDataSource]),
                  true);
  Located to;
  for (const uint32_t lane : Bits(step.lanes)) {
    const uint32_t address = (*step.operands.sources[kFirstDataSource])[lane];
    if (address % bytes == 0) locator.add_shared(lane, address, bytes, to);
  }
  if (locator.strayed) last_stray = &instruction;
  races_.check(step, grid_.access_of(step, {.writes = true}, agent), to, 0, bytes);
  for (const uint32_t lane : Bits(to.shared))
    mark_copied(grid_, step, to, lane, bytes, unwritten[lane]);
}

void Accesses::copy_in_bulk(const WarpStep& step) {
  accessor_.warp = step.warp.id();
  const DeviceReader read_map = accessor_.launch().memory->reader();
  for (const uint32_t lane : Bits(step.lanes)) {
    pieces_.clear();
    if (!plan_bulk_copy(accessor_, step.instruction, step.operands, lane_bit(lane), read_map,
                        pieces_) ||
        pieces_.empty())
      continue;
    const uint32_t own = step.warp.id().rank;
    const uint32_t ranks =
        step.instruction.bulk.way == BulkShape::Way::kOut ? 1U << own : pieces_[0].blocks;
    for (const uint32_t rank : Bits(ranks)) {
      // Any block's wait would show that the source has been read. Its own is the likeliest.
      const bool reads_source = rank == ((ranks >> own & 1) != 0 ? own : lowest(ranks));
      copy_to_block(step, lane, rank, reads_source);
    }
  }
}

/// Of the planned pieces. A store has its own block's rank.
void Accesses::copy_to_block(const WarpStep& step, uint32_t lane, uint32_t rank,
                             bool reads_source) {
  const Instruction& instruction = step.instruction;
  const bool stores = instruction.bulk.way == BulkShape::Way::kOut;
  BlockOrder& own = grid_.block_of(step).order;
  const uint32_t barrier = pieces_[0].shared.barrier;
  const Agent agent = stores ? agent_of(kFirstStorer, step.warp.id().index_in_block)
                             : own.loader_for(rank * kWindowBytes + barrier);
  const bool reduces = instruction.bulk.reduces;
  if (rank != step.warp.id().rank) {
    grid_.block_of(step, rank).visited = true;
    grid_.block_of(step).visited |= instruction.bulk.way == BulkShape::Way::kAcross;
  }
  std::vector<uint32_t> unwritten;
  const AccessId read = grid_.access_of(step, {}, agent);
  for_each_chunk(step, rank, false, [&](const Located& from, uint32_t bytes) {
    if (reads_source && from.shadowed() != 0) races_.check(step, read, from, 0, bytes);
    uint32_t& missing = unwritten.emplace_back(unwritten_at(from, lane, bytes));
    if (missing == 0 || !stores) return;
    const TaintOrigin origin = origin_at(grid_, step, from, lane, lowest(missing));
    if (!origin.computed && !reduces) return;
    report_undefined(grid_, step, lane, origin, "copy of what was computed from it");
    missing = 0;
  });
  const AccessId id =
      grid_.access_of(step, {.writes = true, .updates = reduces, .strong = reduces}, agent);
  auto missing = unwritten.begin();
  for_each_chunk(step, rank, true, [&](const Located& to, uint32_t bytes) {
    if (to.shadowed() != 0) races_.check(step, id, to, 0, bytes);
    if (const uint32_t old = reduces ? unwritten_at(to, lane, bytes) : 0)
      report_undefined(grid_, step, lane, origin_at(grid_, step, to, lane, lowest(old)),
                       "reduction into it");
    mark_copied(grid_, step, to, lane, bytes, *missing++);
  });
  if (!stores)
    mbarrier_at(grid_.block_of(step, rank), barrier)
        .arrived.known.add(own.group(), {{grid_.device.log.now(), kAllLanes, agent}});
}

/// Calls `visit(located, bytes)` for each 16 bytes of one side. Where that has none, as outside a
/// tensor, no lane is located.
template <class Visit>
void Accesses::for_each_chunk(const WarpStep& step, uint32_t rank, bool of_target, Visit visit) {
  using Way = BulkShape::Way;
  const Instruction& instruction = step.instruction;
  const Way way = instruction.bulk.way;
  const bool in_pieces_shared = of_target != (way == Way::kOut);
  const size_t slot = way == Way::kAcross && of_target ? BulkShape::kOther : BulkShape::kShared;
  Locator locator(grid_, step, grid_.warp_of(step).pointers.of(instruction.source_slots[slot]),
                  of_target);
  Located located;
  for (const BulkPiece& piece : pieces_) {
    for (uint32_t done = 0; done < piece.shared.bytes; done += kChunkBytes) {
      const uint32_t inside =
          std::min(kChunkBytes, piece.inside_bytes - std::min<uint32_t>(piece.inside_bytes, done));
      const uint32_t bytes = of_target && way != Way::kOut ? kChunkBytes : inside;
      located.global = located.shared = located.host_visible = 0;
      if (bytes != 0 && in_pieces_shared) {
        locator.add_shared(
            piece.lane,
            rank * kWindowBytes + swizzled(piece.shared.offset + done, piece.shared.span_bytes),
            bytes, located);
      } else if (way == Way::kAcross) {
        locator.add_shared(piece.lane,
                           step.warp.id().shared_base() + low_word(piece.address) + done, bytes,
                           located);
      } else if (bytes != 0) {
        locator.add_global(piece.lane, piece.address + done, bytes, located);
      }
      visit(located, bytes);
    }
  }
}

void Accesses::multiply(const WarpStep& step) {
  const MatrixProduct& product = step.instruction.product;
  Taints& taints = grid_.warp_of(step).taints;
  if (!product.of_warpgroup)
    return taints.any() ? taints.follow_product(step, nullptr, nullptr) : void();

  const WarpId& warp = step.warp.id();
  const AccessId id =
      grid_.access_of(step, {}, agent_of(kFirstMultiplier, warp.index_in_block / kWarpgroupWarps));
  const std::vector<uint32_t> chunks =
      tile_chunks(product, step.operands.sources[0], warp.index_in_block);
  Locator locator(grid_, step, {}, false);
  std::vector<uint8_t> undefined;
  TaintOrigin origin;
  // The lanes take turns, though no chunk is any one lane's.
  for (size_t first = 0; first < chunks.size(); first += kWarpSize) {
    Located located;
    for (uint32_t lane = 0; lane < std::min<size_t>(kWarpSize, chunks.size() - first); ++lane)
      locator.add_shared(lane, warp.shared_base() + chunks[first + lane], kChunkBytes, located);
    races_.check(step, id, located, 0, kChunkBytes);
    for (const uint32_t lane : Bits(located.shared)) {
      for (const uint32_t byte : Bits(unwritten_at(located, lane, kChunkBytes))) {
        if (undefined.empty()) origin = origin_at(grid_, step, located, lane, byte);
        undefined.resize(grid_.launch.shared_bytes());
        undefined[chunks[first + lane] + byte] = UINT8_MAX;
      }
    }
  }
  if (locator.strayed) last_stray = &step.instruction;
  const auto tiles = undefined.empty() ? nullptr : std::make_unique<MatrixTiles>();
  if (tiles != nullptr)
    fetch_tiles(undefined, product, step.operands.sources[0], warp.index_in_block, *tiles);
  if (tiles != nullptr || taints.any()) taints.follow_product(step, tiles.get(), &origin);
}

void Accesses::read_texture(const WarpStep& step) {
  accessor_.warp = step.warp.id();
  if (!texture_.plan(accessor_, step.instruction, step.operands, step.lanes) ||
      !texture_.reads_texels())
    return;
  Locator locator(grid_, step, {}, false);
  for (const uint32_t lane : Bits(step.lanes)) {
    // Of several that are filtered, some may have no weight.
    uint32_t count = 0;
    uint32_t bytes = 0;
    Located located;
    texture_.for_each_texel(
        lane_bit(lane), [&](const Texel& texel, const Region& /*region*/, uint32_t texel_bytes) {
          ++count;
          locator.add_global(lane, texel.address, bytes = texel_bytes, located);
        });
    if (count != 1 || located.global == 0 || located.addresses[lane] % bytes != 0) continue;
    races_.check(step, grid_.access_of(step, {}), located, 0, bytes);
    if (unwritten_at(located, lane, bytes) != first_lanes(bytes)) continue;
    for (const uint32_t row : step.instruction.destinations())
      grid_.warp_of(step).taints.set(row, lane, {~0U, origin_at(grid_, step, located, lane, 0)});
  }
}

}  // namespace warpsim
