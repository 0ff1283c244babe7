#pragma once

#include <functional>
#include <vector>

#include "config/gpu_config.h"
#include "hardware/protocol/sm_payloads.h"
#include "hardware/protocol/sockets.h"
#include "hardware/sm/load_store/issue_queue.h"
#include "hardware/sm/load_store/phase_waits.h"
#include "hardware/sm/load_store/read_only_lookups.h"
#include "hardware/sm/load_store/remote_accesses.h"
#include "hardware/sm/load_store/service_calls.h"
#include "hardware/sm/load_store/thread_copies.h"
#include "hardware/sm/load_store/transaction_builder.h"
#include "warpsim/cache_access.h"

namespace warpsim {

/// Checks a warp's addresses, and sends its access to shared memory or, coalesced, to the memory
/// system. Transactions leave in order. It hands bulk copies on to the TMA engine, and also runs
/// those other operations that the chip gives it.
///
/// Global data travels in the transactions, and texels with their lines. Local and constant data,
/// which no other thread can change during a launch, moves at issue, and its transactions and
/// lookups only take time.
class LoadStoreUnit final : public sc_core::sc_module,
                            private Clocked,
                            private Target<Execution>,
                            private Initiator<Execution> {
 public:
  CommonTargetSocket<Execution> schedulers{"schedulers"};
  OneWaySocket<SharedAccess> shared{"shared"};
  TargetSocket<PhaseEnd> phase_ends{"phase_ends"};
  InitiatorSocket<ClusterMessage> cluster{"cluster"};
  /// To the TMA engine, and from it on the way to `memory`.
  InitiatorSocket<Execution> bulk_copies{"bulk_copies"};
  TargetSocket<MemoryRequest> bulk_lines{"bulk_lines"};
  InitiatorSocket<LineLookup> constants{"constants"};
  InitiatorSocket<LineLookup> textures{"textures"};
  InitiatorSocket<MemoryRequest> memory{"memory"};

  LoadStoreUnit(const sc_core::sc_module_name& name, ClockDomain& domain, const GpuConfig& config,
                uint32_t sm);

  /// For when its SM has been idle.
  void open();
  /// For when its grids are stopped.
  void abort();
  /// For a fault that is found after its instruction has been taken.
  void report_faults(std::function<void(const Fault&, const Launch*, Cycle)> on_fault) {
    services_.on_fault = std::move(on_fault);
  }
  /// Calls `action` once, as soon as all accesses so far have been answered and `cycle` has come.
  /// With `lookups`, it waits for those of constants and textures too, and for calls of printf.
  void when_answered(Cycle cycle, bool lookups, std::function<void(Cycle)> action);

  KernelLog& log() { return accessor_.log; }
  /// Its share of Activity::events since it was opened.
  [[nodiscard]] uint64_t events() const { return events_ + queue_.changes + copies_.changes; }

  /// Says whose one of its unanswered requests is, if that is a load.
  static void find_origin(const MemoryRequest& request, CacheAccess& access);

 private:
  struct Watcher {
    Cycle earliest = 0;
    bool lookups = false;
    std::shared_ptr<const uint32_t> unanswered;
    std::function<void(Cycle)> action;
  };

  tlm::tlm_sync_enum nb_transport_fw(Execution& execution, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  tlm::tlm_sync_enum nb_transport_bw(Execution& execution, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  [[gnu::noinline]] tlm::tlm_sync_enum hand_on_bulk_copy(Execution& execution, Cycle start);
  [[gnu::noinline]] tlm::tlm_sync_enum use_mbarrier(Execution& execution, Cycle start);
  [[gnu::noinline]] void begin_copy(PendingAccess& access, Cycle start);
  void run_on_lanes(Execution& execution, Cycle start) const;
  uint64_t book_turn(Execution& execution, Cycle start);
  tlm::tlm_sync_enum await(PendingAccess& access, bool has_transactions);
  [[gnu::noinline]] tlm::tlm_sync_enum begin_pending(Execution& execution, Cycle start);
  uint64_t end_turn(Execution& execution, Cycle start, bool complete = true);
  void begin(PendingAccess& access, Cycle start);
  bool find_lanes(Execution& execution);
  [[gnu::noinline]] void pass_on_fault(Execution& execution) const;
  void access_banks(Execution& execution, Cycle start);
  void begin_transfer(PendingAccess& access, Cycle start);
  [[gnu::noinline]] void read_constants(PendingAccess& access, Cycle start);
  [[gnu::noinline]] void begin_fence(PendingAccess& access, Cycle start);
  LocalMemory& local_of(const Execution& execution);
  Cycle tick(Cycle cycle) override;
  [[gnu::noinline]] Cycle tell_watchers(Cycle cycle);

  LoadStoreConfig config_;
  bool has_l1_;
  uint32_t issue_cycles_;
  /// That the present instruction awaits from other blocks, or from a service.
  uint32_t other_answers_ = 0;
  uint64_t instructions_ = 0;
  uint64_t busy_cycles_ = 0;
  uint64_t events_ = 0;
  /// By socket.
  std::vector<IssueQueue> issue_queues_;
  AccessTable accesses_;
  TransactionQueue queue_;
  Accessor accessor_;
  /// Of the present instruction.
  ResolvedAccess resolved_{};
  SharedAccess banks_{.resolved = &resolved_};
  TransactionBuilder builder_;
  ReadOnlyLookups lookups_;
  ThreadCopies copies_;
  PhaseWaits phase_waits_;
  RemoteAccesses remote_;
  ServiceCalls services_;
  /// By warp slot.
  std::vector<LocalMemory> local_;
  std::vector<Watcher> watchers_;
  /// When the last lookup that missed has its line.
  Cycle looked_up_ = 0;
  Cycle next_fence_cycle_ = 0;
};

}  // namespace warpsim
