#pragma once

#include <memory>
#include <vector>

#include "config/gpu_config.h"
#include "hardware/engine/clock_domain.h"
#include "hardware/protocol/request_port.h"
#include "hardware/sm/load_store/access_table.h"
#include "support/returning.h"
#include "support/ring.h"

namespace warpsim {

/// Sends the load/store unit's transactions to memory in order, and hands each answer to its
/// access. A transaction is sent as soon as the cycle in which it leaves is known.
/// The lines of the TMA engine, which come through `relayed`, take their turns among them.
class TransactionQueue final : private Initiator<MemoryRequest>, private Target<MemoryRequest> {
 public:
  /// Wakes `owner` when it has work for tick().
  TransactionQueue(InitiatorSocket<MemoryRequest>& memory, TargetSocket<MemoryRequest>& relayed,
                   Clocked& owner, AccessTable& accesses, const GpuConfig& config, uint32_t sm);

  /// It leaves at its cycle or later. The result may be changed until the next call.
  MemoryRequest& push(PendingAccess& access, const MemoryRequest& request = {});
  // Room for a request's data, until its response.
  LineData& lend_line() { return lines_.take(); }
  MaskedLineData& lend_masked_line() { return masked_lines_.take(); }
  AtomicLanes& lend_atomic() { return atomics_.take(); }

  /// For an access whose transactions have all been pushed.
  void submit(PendingAccess& access);
  /// Sends reads that bring their own room for data, for the instruction with that id. It calls
  /// `then` in the cycle of the last answer.
  void fetch(std::span<const MemoryRequest> reads, uint64_t id, Cycle cycle,
             std::function<void(Cycle)> then);
  /// When the queue has room for the access. If that is kNever, its scheduler is told later.
  Cycle room_for(PendingAccess& access);
  /// The fence is answered when every access so far has been.
  void add_fence(PendingAccess& fence);
  /// How many of the accesses so far are still to be answered. tick() keeps it true.
  std::shared_ptr<const uint32_t> count_down_open_accesses();

  /// Returns its next cycle with work.
  Cycle tick(Cycle cycle);
  /// The number that the next transaction will have.
  [[nodiscard]] uint64_t queued() const { return sent_ + unsent_.size(); }

  /// Called when the data of a cp.async is in its destinations.
  std::function<void(PendingAccess&, Cycle)> on_copied;
  /// Atomic transactions that changed memory.
  uint64_t changes = 0;

  /// For an idle SM, whose next grid must not depend on the last.
  void open() { changes = fills_ = 0; }
  /// When the unit can next use the banks. L1's fills take their turns at those too.
  Cycle banks_free_cycle = 0;

 private:
  /// Of the open accesses whose transactions came before `end_sequence`.
  struct Countdown {
    uint64_t end_sequence = 0;
    std::shared_ptr<uint32_t> left;
  };

  struct Fetch {
    const PendingAccess* access = nullptr;
    std::function<void(Cycle)> then;
  };

  tlm::tlm_sync_enum nb_transport_bw(MemoryRequest& request, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  tlm::tlm_sync_enum nb_transport_fw(MemoryRequest& request, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  [[gnu::noinline]] void relay(const MemoryRequest& answer, const PendingAccess& access,
                               tlm::tlm_phase phase);
  void make_room_for_fill();
  void take_data(const MemoryRequest& response, const PendingAccess& access);
  void send_ahead();
  [[gnu::noinline]] void forget_the_past(Cycle now);
  bool may_send(Cycle now);
  [[nodiscard]] bool at_limit() const { return outstanding_ >= config_.max_outstanding; }
  /// Only the limit holds up the next transaction.
  [[nodiscard]] bool awaits_answer() const {
    return at_limit() && !unsent_.empty() && memory_.free_cycle() != kNever;
  }
  [[nodiscard]] Cycle known_room_for(const PendingAccess& access) const;
  void finish(PendingAccess& access, Cycle cycle);
  Cycle read_out(const PendingAccess& access, Cycle cycle);
  void pass_fences(const PendingAccess& access, Cycle cycle);
  [[gnu::noinline]] void count_down(const PendingAccess& access);
  [[gnu::noinline]] void end_fetch(const PendingAccess& access, Cycle cycle);
  void tell_probe(const MemoryRequest& request, bool is_response, Cycle cycle) const;

  Clocked& owner_;
  const Probe& probe_;
  AccessTable& accesses_;
  uint32_t sm_;
  LoadStoreConfig config_;
  uint32_t pass_cycles_;
  uint32_t replay_cycles_;
  RequestPort memory_;
  Ring<MemoryRequest> unsent_;
  uint64_t sent_ = 0;
  /// When the latest of those leave. A few of those cycles may be past.
  Ring<Cycle> departures_;
  /// Sent, and not yet taken from `answers_`.
  uint32_t outstanding_ = 0;
  Returning answers_;
  /// Accesses whose responses are all on their way.
  TimedQueue<PendingAccess*> answered_;
  uint32_t open_accesses_ = 0;
  /// Since they last took a cycle of the banks.
  uint32_t fills_ = 0;
  /// Instructions whose scheduler may not send another until the queue has moved.
  Ring<PendingAccess*> overflowing_;
  /// Each counts the accesses from before it that are open.
  std::vector<PendingAccess*> fences_;
  std::vector<Countdown> countdowns_;
  std::vector<Fetch> fetches_;
  Cycle read_out_free_cycle_ = 0;
  Pool<LineData> lines_;
  Pool<MaskedLineData> masked_lines_;
  Pool<AtomicLanes> atomics_;
  BackwardPath<MemoryRequest> relayed_;
};

}  // namespace warpsim
