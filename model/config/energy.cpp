#include "config/energy.h"

#include "config/parameter_list.h"

namespace warpsim {

void describe(ParameterList& list, EnergyConfig& energy) {
  const auto cost = [&list](NumberName name, uint32_t& field, const char* meaning) {
    list.number(name, field, 0, 1000000000, meaning);
  };
  list.table("energy");
  cost("issue_fj", energy.issue_fj, "Fetching, decoding and issuing a warp instruction");
  cost("warp_slot_fj", energy.warp_slot_fj, "What each warp slot of its scheduler adds to that");
  cost("sp_fj", energy.sp_fj, "One thread's pass over an SP");
  cost("sfu_fj", energy.sfu_fj, "One thread's pass over an SFU");
  cost("fp64_fj", energy.fp64_fj, "One thread's pass over an FP64 lane");
  cost("tensor_fj", energy.tensor_fj, "One multiply-add in a tensor core");
  cost("lsu_fj", energy.lsu_fj, "Forming one thread's address");
  cost("register_byte_fj", energy.register_byte_fj,
       "A byte read or written in a register file of 8 KiB; grows with the root of the size");
  cost("sram_byte_fj", energy.sram_byte_fj, "The same in shared memory or a cache");
  cost("tag_fj", energy.tag_fj, "Comparing the tag of one way");
  cost("interconnect_byte_fj", energy.interconnect_byte_fj, "A byte across the interconnect");
  cost("dram_byte_fj", energy.dram_byte_fj, "A byte to or from DRAM");
  cost("dram_row_byte_fj", energy.dram_row_byte_fj, "Opening a DRAM row, for each of its bytes");
  cost("lane_uw", energy.lane_uw, "Static power of an SP, SFU, FP64 or load/store lane");
  cost("scheduler_uw", energy.scheduler_uw, "Static power of a scheduler, per unit of issue width");
  cost("bank_uw", energy.bank_uw, "Static power of a bank of registers or shared memory");
  cost("storage_kib_uw", energy.storage_kib_uw, "Static power of a KiB of storage on the chip");
  cost("dram_pin_uw", energy.dram_pin_uw, "Static power of DRAM, for each data pin");
  cost("chip_uw", energy.chip_uw, "Static power of everything else");
}

}  // namespace warpsim
