#include "ip/varied_memory.h"

#include <algorithm>
#include <cstring>

namespace warpsim::test {
namespace {

// NOLINTNEXTLINE(readability-identifier-naming): the macro names a class after the phase.
TLM_DECLARE_EXTENDED_PHASE(kIgnorablePhase);

sc_core::sc_time in_nanoseconds(uint64_t count) {
  return {static_cast<double>(count), sc_core::SC_NS};
}

}  // namespace

VariedMemory::VariedMemory(const sc_core::sc_module_name& name, const Options& initial)
    : sc_module(name), options(initial) {
  if (options.style == Style::kBlocking) {
    socket.register_b_transport(this, &VariedMemory::b_transport);
    return;
  }
  socket.register_nb_transport_fw(this, &VariedMemory::nb_transport_fw);
  socket.register_get_direct_mem_ptr(this, &VariedMemory::get_direct_mem_ptr);
}

void VariedMemory::move_away() {
  options.dmi = tlm::tlm_dmi::DMI_ACCESS_NONE;
  socket->invalidate_direct_mem_ptr(options.base, options.base + kBytes - 1);
  abandoned_ = bytes_;
  abandoned_.swap(bytes_);
  std::fill(abandoned_.begin(), abandoned_.end(), 0xdd);
}

void VariedMemory::b_transport(Payload& payload, sc_core::sc_time& /*delay*/) {
  wait(in_nanoseconds(options.latency_ns));
  serve(payload);
}

tlm::tlm_sync_enum VariedMemory::nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                                 sc_core::sc_time& delay) {
  if (phase == tlm::END_RESP) return tlm::TLM_COMPLETED;
  if (options.style == Style::kOutOfOrder) {
    phases_.notify(payload, tlm::END_REQ, delay + in_nanoseconds(options.interval_ns));
    return tlm::TLM_ACCEPTED;
  }
  if (options.style == Style::kReturnedEnd) {
    phase = tlm::END_REQ;
    delay += in_nanoseconds(options.interval_ns);
    phases_.notify(payload, tlm::BEGIN_RESP, delay + in_nanoseconds(options.latency_ns));
    return tlm::TLM_UPDATED;
  }
  serve(payload);
  delay += in_nanoseconds(options.latency_ns);
  if (options.style == Style::kCompleted) return tlm::TLM_COMPLETED;
  phase = tlm::BEGIN_RESP;
  return tlm::TLM_UPDATED;
}

/// It counts on the GPU to end each response at once, which the checker would catch if it did not.
void VariedMemory::on_phase(Payload& payload, const tlm::tlm_phase& phase) {
  sc_core::sc_time delay;
  tlm::tlm_phase sent = phase;
  if (phase == tlm::END_REQ) {
    tlm::tlm_phase ignorable = kIgnorablePhase;
    socket->nb_transport_bw(payload, ignorable, delay);
    phases_.notify(payload, tlm::BEGIN_RESP, in_nanoseconds(random_() % (options.latency_ns + 1)));
  } else {
    serve(payload);
  }
  socket->nb_transport_bw(payload, sent, delay);
}

bool VariedMemory::get_direct_mem_ptr(Payload& query, tlm::tlm_dmi& dmi) {
  ++dmi_requests;
  const uint64_t offset = query.get_address() - options.base;
  if (options.dmi == tlm::tlm_dmi::DMI_ACCESS_NONE || offset >= kBytes) return false;
  const uint64_t first = offset / options.dmi_bytes * options.dmi_bytes;
  dmi.set_start_address(options.base + first);
  dmi.set_end_address(options.base + std::min(first + options.dmi_bytes, kBytes) - 1);
  dmi.set_dmi_ptr(&bytes_[first]);
  dmi.set_granted_access(options.dmi);
  dmi.set_read_latency(in_nanoseconds(options.latency_ns));
  dmi.set_write_latency(in_nanoseconds(options.latency_ns));
  return true;
}

/// Like many a simple memory, it ignores byte enables.
void VariedMemory::serve(Payload& payload) {
  const uint64_t offset = payload.get_address() - options.base;
  const uint32_t length = payload.get_data_length();
  const bool inside = offset < kBytes && length <= kBytes - offset;
  payload.set_response_status(inside ? tlm::TLM_OK_RESPONSE : tlm::TLM_ADDRESS_ERROR_RESPONSE);
  payload.set_dmi_allowed(options.dmi != tlm::tlm_dmi::DMI_ACCESS_NONE);
  if (inside && payload.is_read()) std::memcpy(payload.get_data_ptr(), &bytes_[offset], length);
  if (inside && payload.is_write()) std::memcpy(&bytes_[offset], payload.get_data_ptr(), length);
}

}  // namespace warpsim::test
