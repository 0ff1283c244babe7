#pragma once

#include <span>

#include "hardware/sm/load_store/coalescer.h"
#include "hardware/sm/load_store/transaction_queue.h"

namespace warpsim {

/// Coalesces the global and local lanes of an access, and queues their transactions.
class TransactionBuilder {
 public:
  TransactionBuilder(TransactionQueue& queue, const GpuConfig& config, Probe& probe);

  // Inlined, these would slow the accesses to shared memory.
  [[gnu::noinline, gnu::flatten]] void queue_global(const Launch& launch, PendingAccess& access,
                                                    ResolvedAccess& resolved, Cycle start);
  [[gnu::noinline]] void queue_local(const Launch& launch, PendingAccess& access,
                                     const ResolvedAccess& resolved, Cycle start);

 private:
  MemoryRequest& push(PendingAccess& access, const Transaction& transaction, Cycle start,
                      MemoryRequest::Command command, MemoryRequest::Kind kind);
  void fill_with_store(MemoryRequest& request, const Execution& execution,
                       const ResolvedAccess& resolved);
  /// Returns the cycles of the passes that consecutive addresses would not have needed.
  Cycle pass_l1_banks(PendingAccess& access, const ResolvedAccess& resolved, Cycle start,
                      std::span<const Transaction> transactions) const;
  /// Returns the bytes that they move.
  uint32_t count_transactions(const Execution& execution, LaneMask lanes, uint32_t word_bytes,
                              std::span<const Transaction> transactions);

  Probe& probe_;
  TransactionQueue& queue_;
  SharedMemoryConfig banks_;
  CacheConfig l1_;
  uint32_t latency_cycles_;
  uint32_t warp_slots_;
  /// What the best of accesses moves, past L1 and through it.
  std::array<uint32_t, 2> least_bytes_;

  struct {
    uint64_t global_accesses = 0;
    uint64_t local_accesses = 0;
    uint64_t transactions = 0;
    uint64_t requested_bytes = 0;
    uint64_t read_bytes = 0;
    uint64_t write_bytes = 0;
  } counts_;
  Coalescer coalescer_;
};

}  // namespace warpsim
