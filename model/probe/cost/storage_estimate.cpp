#include "probe/cost/storage_estimate.h"

#include "probe/cost/cache_arrays.h"

namespace warpsim {
namespace {

constexpr uint64_t kByteBits = 8;
constexpr uint64_t kWordBits = 32;
constexpr uint64_t kTagBits = 32;
/// An address and what goes with it: in a TLB, a queue or a table of misses.
constexpr uint64_t kEntryBits = 64;
/// A program counter and a mask for each level of nested divergence that is kept on the chip.
constexpr uint64_t kPathStackBits = kWordBits * 2 * 8;

uint64_t bits_of(const CacheArrays& cache) {
  const uint64_t lines = uint64_t{cache.count} * (cache.bytes_each / cache.line_bytes);
  return lines * (cache.line_bytes * kByteBits + kTagBits);
}

uint64_t warp_slot_bits(const RegisterFileConfig& registers) {
  const uint64_t of_thread = registers.predicates + registers.address_registers * kWordBits;
  const uint64_t scoreboard = registers.max_per_thread;
  return kPathStackBits + scoreboard + kWarpSize * of_thread;
}

uint64_t queue_bits(const GpuConfig& config) {
  constexpr uint64_t kRequestBits = kEntryBits + kLineBytes * kByteBits;
  const auto of_cache = [](const CacheConfig& cache) {
    const uint64_t in_and_out = 2 * kRequestBits * cache.queue_entries;
    return cache.present() ? in_and_out + kEntryBits * cache.max_misses : 0;
  };
  const uint64_t of_sm =
      kRequestBits * (config.lsu.queue_entries + config.interconnect.queue_entries) +
      kEntryBits * config.lsu.max_outstanding + of_cache(config.l1);
  const uint64_t of_partition = kRequestBits * config.dram.queue_entries + of_cache(config.l2);
  return config.gpu.sms * of_sm + config.dram.channels * of_partition;
}

}  // namespace

Breakdown<uint64_t> estimate_storage_bits(const GpuConfig& config) {
  const uint64_t sms = config.gpu.sms;
  uint64_t read_only = 0;
  for (const CacheArrays& cache : read_only_arrays(config)) read_only += bits_of(cache);
  const uint64_t translations =
      uint64_t{config.clusters()} * config.tlb_l1.entries + config.tlb_l2.entries;
  return {{
      {"registers", sms * config.registers.count * kWordBits},
      {"warp_slots", sms * config.sm.max_warps * warp_slot_bits(config.registers)},
      {"shared_memory",
       config.shared.in_l1 && config.l1.present() ? 0 : sms * config.shared.bytes * kByteBits},
      {"l1", bits_of(l1_arrays(config))},
      {"l2", bits_of(l2_arrays(config))},
      {"read_only_caches", read_only},
      {"tlbs", translations * kEntryBits},
      {"queues", queue_bits(config)},
  }};
}

}  // namespace warpsim
