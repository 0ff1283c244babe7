#include "host/program_storage.h"

#include <algorithm>

#include "hardware/memory/device_memory.h"

namespace warpsim {

ProgramStorage::ProgramStorage(const sc_core::sc_module_name& name, const MemoryMap& memory)
    : sc_module(name), memory_(memory) {
  socket.bind(static_cast<tlm::tlm_fw_transport_if<>&>(*this));
}

void ProgramStorage::b_transport(Payload& payload, sc_core::sc_time& /*delay*/) {
  if (payload.get_byte_enable_ptr() != nullptr) {
    payload.set_response_status(tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
  } else if (payload.get_streaming_width() < payload.get_data_length()) {
    payload.set_response_status(tlm::TLM_BURST_ERROR_RESPONSE);
  } else {
    transport_dbg(payload);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }
}

tlm::tlm_sync_enum ProgramStorage::nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                                   sc_core::sc_time& delay) {
  if (phase != tlm::BEGIN_REQ)
    return phase == tlm::END_RESP ? tlm::TLM_COMPLETED : tlm::TLM_ACCEPTED;
  b_transport(payload, delay);
  return tlm::TLM_COMPLETED;
}

bool ProgramStorage::get_direct_mem_ptr(Payload& /*query*/, tlm::tlm_dmi& dmi) {
  dmi.init();
  dmi.allow_read_write();
  return false;
}

unsigned ProgramStorage::transport_dbg(Payload& payload) {
  was_read |= payload.is_read();
  was_written |= payload.is_write();
  const uint64_t length = payload.get_data_length();
  for (uint64_t done = 0; done < length;) {
    const uint64_t address = payload.get_address() + done;
    const uint64_t bytes = std::min(length - done, kLineBytes - address % kLineBytes);
    uint8_t* data = payload.get_data_ptr() + done;
    if (uint8_t* line = line_in(memory_, address)) {
      if (payload.is_read()) std::copy_n(line + address % kLineBytes, bytes, data);
      if (payload.is_write()) std::copy_n(data, bytes, line + address % kLineBytes);
    } else if (payload.is_read()) {
      std::fill_n(data, bytes, 0);
    }
    done += bytes;
  }
  return payload.get_data_length();
}

}  // namespace warpsim
