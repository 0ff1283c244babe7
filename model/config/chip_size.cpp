#include "config/chip_size.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/error.h"

namespace warpsim {
namespace {

constexpr uint64_t kMaxChipUnits = 1U << 14;
constexpr uint64_t kMaxChipWarps = 1U << 16;
constexpr uint64_t kMaxChipRegisters = 1U << 26;
constexpr uint64_t kMaxChipArrayBytes = 1U << 28;
constexpr uint64_t kMaxChipTags = 1U << 23;

void check_per_sm(const GpuConfig& config) {
  const auto check = [sms = config.gpu.sms](const char* what, uint32_t each, uint64_t limit) {
    if (uint64_t{each} * sms <= limit) return;
    throw InputError(fmt::format("{} ({}) times gpu.sms ({}) is over the limit of {} for a chip",
                                 what, each, sms, limit));
  };
  check("sm.lanes / sm.lane_group_width + sm.schedulers",
        config.sm.lane_groups() + config.sm.schedulers, kMaxChipUnits);
  check("sm.max_warps", config.sm.max_warps, kMaxChipWarps);
  check("registers.count", config.registers.count, kMaxChipRegisters);
  check("shared.bytes", config.shared.bytes, kMaxChipArrayBytes);
  check("l1.bytes", config.l1.bytes, kMaxChipArrayBytes);
}

void check_tags(const GpuConfig& config) {
  struct Tags {
    const char* key;
    uint64_t count;
  };
  const auto lines = [](const ReadOnlyCacheConfig& cache) -> uint64_t {
    return cache.bytes / cache.line_bytes;
  };
  const uint64_t tpcs = config.clusters();
  const auto all = std::to_array<Tags>({
      {"instruction_l1.bytes", lines(config.instruction_l1) * config.gpu.sms},
      {"constant_l1.bytes", lines(config.constant_l1) * config.gpu.sms},
      {"constant_l2.bytes", lines(config.constant_l2) * tpcs},
      {"constant_l3.bytes", lines(config.constant_l3)},
      {"texture_l1.bytes", lines(config.texture_l1) * tpcs},
      {"texture_l2.bytes", lines(config.texture_l2)},
      {"tlb_l1.entries", config.tlb_l1.entries * tpcs},
      {"tlb_l2.entries", config.tlb_l2.entries},
  });
  uint64_t total = 0;
  for (const Tags& tags : all) total += tags.count;
  if (total <= kMaxChipTags) return;
  const Tags& most = *std::max_element(
      all.begin(), all.end(), [](const Tags& a, const Tags& b) { return a.count < b.count; });
  throw InputError(
      fmt::format("{} gives {} of the {} lines and entries in read-only caches and TLBs with "
                  "gpu.sms ({}), over the limit of {} for a chip",
                  most.key, most.count, total, config.gpu.sms, kMaxChipTags));
}

}  // namespace

void check_chip_size(const GpuConfig& config) {
  check_per_sm(config);
  check_tags(config);
}

}  // namespace warpsim
