#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "execution/bulk_copy.h"
#include "execution/memory_access.h"
#include "execution/warp.h"
#include "hardware/engine/host_cache.h"
#include "isa/matrix/multiply.h"
#include "isa/matrix/tiles.h"
#include "isa/new_instruction.h"
#include "probe/events.h"

// What the modules of an SM say to each other. A transaction carries a whole warp. Payloads hold
// values, and name warps and instructions; the program does not change while it runs.
namespace warpsim {

/// Scheduler to register file, by b_transport.
///
/// The register file may grant DMI to a warp slot's rows until the slot is next cleared. The
/// scheduler then binds operands to those, sends reads without `rows` for their time alone, and
/// sends no write for results that are already in place. transport_dbg copies all of a slot's rows
/// to `rows`.
///
/// A read that leaves `free_cycle` at kNever is followed by a call-back with END_REQ and that
/// cycle.
struct RegisterAccess {
  enum class Kind : uint8_t {
    /// Adds the wait for the busiest bank to `cycle`. Copies to `rows` the guard, then each source
    /// that is not uniform, and then what each destination holds now.
    kRead,
    /// Takes the `lanes` of each destination from `rows`.
    kWrite,
    /// Gives the slot the registers of `program`, all 0.
    kClear,
  };
  Kind kind{};
  uint32_t warp_slot = 0;
  const Instruction* instruction = nullptr;
  Cycle cycle = 0;
  /// See event::Work.
  uint64_t id = 0;
  Row* rows = nullptr;
  LaneMask lanes = 0;
  const Program* program = nullptr;

  /// Set by a read that is delayed, or that holds its scheduler up. Only then do the rest count.
  bool held_up = false;
  Cycle conflict_cycles = 0;
  /// From when its scheduler may send another.
  Cycle free_cycle = 0;
};

/// Scheduler to a unit, by nb_transport with BEGIN_REQ.
///
/// The unit reads the sources of `operands` and writes `lanes` of its destinations. Those rows are
/// the payload's own if they are gathered, or if the register file has granted no DMI.
///
/// The unit owes two times: `free_cycle`, from which this scheduler may send it another, and
/// `result_cycle`, from which a dependent instruction may issue. It returns
///   TLM_COMPLETED with both set and the destinations written;
///   TLM_UPDATED with `free_cycle` set, and later calls back with BEGIN_RESP and `result_cycle`; or
///   TLM_ACCEPTED, and later calls back with END_REQ and `free_cycle`, then with BEGIN_RESP.
/// A time given in a call-back is later than the cycle of that call. Any number may be in flight,
/// and they may finish in any order. Sources are valid only during the first call. The payload and
/// the destinations stay valid until the result.
///
/// Lanes that answer TLM_UPDATED may set `forecast`, with the `result_cycle` that they expect. They
/// then leave the destinations alone and bring `values` with BEGIN_RESP. If the forecast comes
/// true, every cycle and counter is as if they had answered TLM_COMPLETED. In particular the warp
/// may retire meanwhile, and its values are then dropped.
///
/// A load that feeds an operand writes it in the first call, and is never TLM_ACCEPTED. If it
/// completes, `result_cycle` is when the lanes can start on the instruction that it feeds.
struct alignas(kHostLineBytes) Execution : Trail {
  const Instruction* instruction = nullptr;
  WarpId warp;
  uint32_t pc = 0;
  LaneMask lanes = 0;
  uint64_t id = 0;
  /// When its operands are ready.
  Cycle cycle = 0;

  Cycle free_cycle = 0;
  Cycle result_cycle = 0;
  /// Set in the first call if the warp must stop.
  std::shared_ptr<const Fault> fault;
  /// Which of the peers of the unit's socket sent it, and the scheduler's own numbers for the rest.
  uint16_t socket = 0;
  uint16_t port = 0;
  uint8_t warp_index = 0;
  /// What an instruction that waits for this one is charged to. Set in the first call.
  Stall wait = Stall::kDependency;
  bool forecast = false;

  Operands operands;
  /// The rows of each destination in turn, valid during the call. Null if the lanes computed
  /// nothing.
  Row* values = nullptr;

  [[nodiscard]] event::Work work() const { return {warp, instruction, pc, id}; }
};

/// Writes the results of an instruction that is not a memory access.
inline void compute(const Execution& execution) {
  const Instruction& instruction = *execution.instruction;
  if (execution.lanes == 0) return;
  if (instruction.routine != nullptr) {
    instruction.routine(instruction.operation, execution.operands, execution.lanes);
  } else if (instruction.operation.opcode == Opcode::kNew) [[unlikely]] {
    compute_new(*execution.warp.launch->program, instruction, execution.operands, execution.lanes);
  } else if (instruction.unit == Unit::kTensor) {
    multiply_matrices(instruction, execution.operands);
  }
}

/// To shared memory by b_transport, for the block of a warp slot. On return the data has moved.
/// transport_dbg copies some to `peeked`.
struct SharedAccess {
  enum class Kind : uint8_t {
    /// The `resolved` lanes of the `execution`, which may be of a warp in another block.
    kLanes,
    kRemoteLanes,
    /// Gives `block_slots` the memory of a new block, all 0.
    kClear,
    /// Reads the `tiles` of a wgmma.
    kTiles,
    /// These fill the `parcel`, and store it and tell its mbarrier.
    kCollect,
    kDeliver,
  };

  uint32_t warp_slot = 0;
  const Execution* execution = nullptr;
  const ResolvedAccess* resolved = nullptr;
  Cycle cycle = 0;
  Kind kind{};
  uint32_t peek_offset = 0;
  std::span<uint8_t> peeked{};
  std::span<const uint16_t> block_slots{};
  uint32_t block_bytes = 0;
  MatrixTiles* tiles = nullptr;
  Parcel* parcel = nullptr;

  /// When the last pass over the banks ends.
  Cycle free_cycle = 0;
  Cycle result_cycle = 0;
  /// It was an atomic that changed memory.
  bool changed = false;
  /// An offset that a descriptor names, and the block does not have.
  std::optional<uint32_t> beyond{};
};

/// Shared memory to the load/store unit, by b_transport: an mbarrier may have ended its phase.
struct PhaseEnd {
  Cycle cycle = 0;
};

/// Between the block manager (the initiator) and a scheduler, by nb_transport in either direction.
/// Every call completes at once and takes effect at `cycle`, which is after the caller's own.
struct WarpMessage {
  enum class Kind : uint8_t {
    // To the scheduler.
    kStart,
    kLeaveBarrier,
    // From it. After kEnded a warp retires, once all of its results are in.
    kStatus,
    kRetired,
  };
  Kind kind{};
  WarpId warp;
  Cycle cycle = 0;
  Warp::Status status{};
  /// The warp's arrival at a barrier, or the totals with which it leaves.
  BarrierArrival barrier{};
  /// With kFaulted.
  std::shared_ptr<const Fault> fault{};
};

}  // namespace warpsim
