#include "hardware/memory/device_memory.h"

namespace warpsim {
namespace {

/// Registered host memory can start or end inside a line. The rest of that line is on its page.
bool describe_lines(const MemoryMap& map, uint64_t address, tlm::tlm_dmi& dmi) {
  const Region* region = map.nearest(address);
  if (region == nullptr) return false;
  const uint64_t first = region->address / kLineBytes * kLineBytes;
  const uint64_t last = round_up<uint64_t>(region->address + region->backed_bytes, kLineBytes) - 1;
  dmi.set_start_address(first);
  dmi.set_end_address(last);
  dmi.set_dmi_ptr(region->data - (region->address - first));
  dmi.allow_read_write();
  return address >= first && address <= last;
}

}  // namespace

uint8_t* line_in(const MemoryMap& map, uint64_t address) {
  tlm::tlm_dmi lines;
  if (!describe_lines(map, address, lines)) return nullptr;
  return lines.get_dmi_ptr() + (address / kLineBytes * kLineBytes - lines.get_start_address());
}

DeviceMemory::DeviceMemory(const sc_core::sc_module_name& name, uint32_t channel_count,
                           const MemoryMap& map)
    : sc_module(name), channels("channel", channel_count), map_(map) {
  for (auto& socket : channels) socket.bind(static_cast<Target<MemoryRequest>&>(*this));
}

void DeviceMemory::withdraw(const Region& region) {
  for (auto& socket : channels)
    socket->invalidate_direct_mem_ptr(region.address, region.address + region.backed_bytes - 1);
}

bool DeviceMemory::get_direct_mem_ptr(MemoryRequest& query, tlm::tlm_dmi& dmi) {
  return describe_lines(map_, query.address(), dmi);
}

}  // namespace warpsim
