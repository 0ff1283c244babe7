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
  MemoryRequest& push(PendingAccess& access, const Transaction& transaction,
                      const MemoryRequest& pattern);
  void fill_with_store(MemoryRequest& request, const Execution& execution,
                       const ResolvedAccess& resolved);
  void pass_l1_banks(PendingAccess& access, const ResolvedAccess& resolved, Cycle start,
                     std::span<const Transaction> transactions) const;
  void count_transactions(const Execution& execution, LaneMask lanes, uint32_t word_bytes,
                          std::span<const Transaction> transactions);

  const Probe& probe_;
  TransactionQueue& queue_;
  SharedMemoryConfig banks_;
  CacheConfig l1_;
  uint32_t latency_cycles_;
  uint32_t warp_slots_;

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
