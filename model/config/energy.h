#pragma once

#include <cstdint>

namespace warpsim {

class ParameterList;

/// What events and standing hardware cost. Timing never depends on it. See docs/reference/cost.md.
struct EnergyConfig {
  uint32_t issue_fj = 0;
  uint32_t warp_slot_fj = 0;
  uint32_t sp_fj = 0;
  uint32_t sfu_fj = 0;
  uint32_t fp64_fj = 0;
  uint32_t tensor_fj = 0;
  uint32_t lsu_fj = 0;
  uint32_t register_byte_fj = 0;
  uint32_t sram_byte_fj = 0;
  uint32_t tag_fj = 0;
  uint32_t interconnect_byte_fj = 0;
  uint32_t dram_byte_fj = 0;
  uint32_t dram_row_byte_fj = 0;
  uint32_t lane_uw = 0;
  uint32_t scheduler_uw = 0;
  uint32_t bank_uw = 0;
  uint32_t storage_kib_uw = 0;
  uint32_t dram_pin_uw = 0;
  uint32_t chip_uw = 0;
};

void describe(ParameterList& list, EnergyConfig& energy);

}  // namespace warpsim
