#pragma once

#include <systemc>

#include "execution/memory_map.h"
#include "hardware/protocol/memory_request.h"
#include "hardware/protocol/sockets.h"

namespace warpsim {

/// The host memory of the whole line that an address lies in, or null if no region has any of it.
uint8_t* line_in(const MemoryMap& map, uint64_t address);

/// The storage behind the DRAM channels. It only grants DMI, to the regions of a MemoryMap, and may
/// be asked from any thread. All timing is the channels'.
class DeviceMemory final : public sc_core::sc_module, private Target<MemoryRequest> {
 public:
  sc_core::sc_vector<TargetSocket<MemoryRequest>> channels;

  DeviceMemory(const sc_core::sc_module_name& name, uint32_t channel_count, const MemoryMap& map);

  /// Call before a region's memory goes away.
  void withdraw(const Region& region);

 private:
  bool get_direct_mem_ptr(MemoryRequest& query, tlm::tlm_dmi& dmi) override;

  const MemoryMap& map_;
};

}  // namespace warpsim
