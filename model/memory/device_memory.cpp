#include "memory/device_memory.h"

#include "protocol/memory_request.h"

namespace warpsim {

DeviceMemory::DeviceMemory(const sc_core::sc_module_name& name, const MemoryMap& map)
    : sc_module(name), map_(map) {
  socket.bind(static_cast<tlm::tlm_fw_transport_if<>&>(*this));
}

void DeviceMemory::withdraw(const Region& region) {
  socket->invalidate_direct_mem_ptr(region.address, region.address + region.backed_bytes - 1);
}

bool DeviceMemory::get_direct_mem_ptr(Payload& query, tlm::tlm_dmi& dmi) {
  // Registered host memory can start or end inside a line. The rest of that line is on its page.
  const Region* region = map_.nearest(query.get_address());
  if (region == nullptr) return false;
  const uint64_t first = region->address / kLineBytes * kLineBytes;
  const uint64_t last = round_up<uint64_t>(region->address + region->backed_bytes, kLineBytes) - 1;
  dmi.set_start_address(first);
  dmi.set_end_address(last);
  dmi.set_dmi_ptr(region->data - (region->address - first));
  dmi.allow_read_write();
  return query.get_address() >= first && query.get_address() <= last;
}

unsigned DeviceMemory::transport_dbg(Payload& payload) {
  perform(payload, map_.locate(payload.get_address(), payload.get_data_length()));
  return payload.is_response_ok() ? payload.get_data_length() : 0;
}

}  // namespace warpsim
