#include "ip/protocol_checker.h"

#include <algorithm>

namespace warpsim::test {

ProtocolChecker::Attributes::Attributes(const Payload& payload)
    : command(payload.get_command()),
      data(payload.get_data_ptr()),
      length(payload.get_data_length()),
      enables(payload.get_byte_enable_ptr()),
      streaming_width(payload.get_streaming_width()) {
  if (payload.is_write() && data != nullptr) written.assign(data, data + length);
}

ProtocolChecker::ProtocolChecker(const sc_core::sc_module_name& name) : sc_module(name) {
  above.bind(static_cast<tlm::tlm_fw_transport_if<>&>(*this));
  below.bind(static_cast<tlm::tlm_bw_transport_if<>&>(*this));
}

void ProtocolChecker::require(bool condition, const char* violation) {
  if (!condition) violations.emplace_back(violation);
}

void ProtocolChecker::check_new(const Payload& payload) {
  ++requests;
  require(!open_.contains(&payload), "payload reused while in progress");
  require(payload.get_data_ptr() != nullptr && payload.get_data_length() != 0, "no data");
  require(payload.get_streaming_width() != 0, "no streaming width");
  require(payload.get_byte_enable_ptr() == nullptr || payload.get_byte_enable_length() != 0,
          "no byte enable length");
  require(payload.get_response_status() == tlm::TLM_INCOMPLETE_RESPONSE, "stale response status");
  require(!payload.is_dmi_allowed(), "stale DMI hint");
}

void ProtocolChecker::check_response(const Payload& payload, const Attributes& attributes) {
  require(payload.get_response_status() != tlm::TLM_INCOMPLETE_RESPONSE, "no response status");
  require(Attributes(payload) == attributes, "attributes changed");
}

void ProtocolChecker::b_transport(Payload& payload, sc_core::sc_time& delay) {
  check_new(payload);
  require(!sc_core::sc_is_running() || sc_core::sc_get_status() == sc_core::SC_PAUSED ||
              sc_core::sc_get_current_process_handle().proc_kind() != sc_core::SC_METHOD_PROC_,
          "b_transport from a method");
  const Attributes attributes(payload);
  const sc_core::sc_time start = sc_core::sc_time_stamp() + delay;
  below->b_transport(payload, delay);
  require(sc_core::sc_time_stamp() + delay >= start, "time went backwards");
  check_response(payload, attributes);
}

tlm::tlm_sync_enum ProtocolChecker::nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                                    sc_core::sc_time& delay) {
  const bool ends = phase == tlm::END_RESP;
  enter(payload, phase, delay, true);
  const tlm::tlm_sync_enum status = below->nb_transport_fw(payload, phase, delay);
  if (status == tlm::TLM_UPDATED) enter(payload, phase, delay, false);
  if (status == tlm::TLM_COMPLETED && !ends) complete(payload, delay, false);
  return status;
}

tlm::tlm_sync_enum ProtocolChecker::nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                                    sc_core::sc_time& delay) {
  enter(payload, phase, delay, false);
  const tlm::tlm_sync_enum status = above->nb_transport_bw(payload, phase, delay);
  if (status == tlm::TLM_UPDATED) enter(payload, phase, delay, true);
  if (status == tlm::TLM_COMPLETED) complete(payload, delay, true);
  return status;
}

void ProtocolChecker::enter(Payload& payload, const tlm::tlm_phase& phase,
                            const sc_core::sc_time& delay, bool from_initiator) {
  require(payload.has_mm() && payload.get_ref_count() > 0, "no memory manager or no reference");
  if (phase > tlm::END_RESP) return;
  const sc_core::sc_time time = sc_core::sc_time_stamp() + delay;
  require(from_initiator == (phase == tlm::BEGIN_REQ || phase == tlm::END_RESP),
          "phase from the wrong side");
  if (phase == tlm::BEGIN_REQ) return begin(payload, time);

  const auto found = open_.find(&payload);
  require(found != open_.end(), "phase outside a transaction");
  if (found == open_.end()) return;
  Open& open = found->second;
  require(phase == open.phase + 1 || (phase == tlm::BEGIN_RESP && open.phase == tlm::BEGIN_REQ),
          "phase out of order");
  require(time >= open.time, "time went backwards");
  open.phase = phase;
  open.time = time;
  give_up(request_, payload, time);
  if (phase == tlm::BEGIN_RESP) {
    take(response_, payload, time, "response exclusion");
    check_response(payload, open.attributes);
  } else if (phase == tlm::END_RESP) {
    give_up(response_, payload, time);
    open_.erase(found);
  }
}

void ProtocolChecker::begin(Payload& payload, const sc_core::sc_time& time) {
  check_new(payload);
  take(request_, payload, time, "request exclusion");
  open_.insert_or_assign(&payload, Open{Attributes(payload), tlm::BEGIN_REQ, time});
  most_outstanding = std::max(most_outstanding, open_.size());
}

/// TLM_COMPLETED stands for all the phases that remain.
void ProtocolChecker::complete(Payload& payload, const sc_core::sc_time& delay, bool by_initiator) {
  const auto found = open_.find(&payload);
  if (found == open_.end()) return;
  const sc_core::sc_time time = sc_core::sc_time_stamp() + delay;
  require(time >= found->second.time, "time went backwards");
  if (by_initiator) {
    require(found->second.phase == tlm::BEGIN_RESP, "completed before its response");
  } else {
    require(response_.holder == nullptr, "response exclusion");
    check_response(payload, found->second.attributes);
  }
  give_up(request_, payload, time);
  give_up(response_, payload, time);
  open_.erase(found);
}

void ProtocolChecker::take(Channel& channel, const Payload& payload, const sc_core::sc_time& time,
                           const char* violation) {
  require(channel.holder == nullptr && time >= channel.free_time, violation);
  channel.holder = &payload;
}

void ProtocolChecker::give_up(Channel& channel, const Payload& payload,
                              const sc_core::sc_time& time) {
  if (channel.holder == &payload) channel = {nullptr, time};
}

bool ProtocolChecker::get_direct_mem_ptr(Payload& query, tlm::tlm_dmi& dmi) {
  require(!invalidating_, "DMI requested during invalidation");
  require(dmi.get_dmi_ptr() == nullptr && dmi.is_none_allowed(), "stale DMI descriptor");
  const uint64_t address = query.get_address();
  const bool granted = below->get_direct_mem_ptr(query, dmi);
  require(!granted || (dmi.get_dmi_ptr() != nullptr && dmi.get_start_address() <= address &&
                       address <= dmi.get_end_address()),
          "DMI grant misses the address");
  return granted;
}

void ProtocolChecker::invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) {
  invalidating_ = true;
  above->invalidate_direct_mem_ptr(first, last);
  invalidating_ = false;
}

unsigned ProtocolChecker::transport_dbg(Payload& payload) {
  const unsigned bytes = below->transport_dbg(payload);
  require(bytes <= payload.get_data_length(), "debug count too large");
  return bytes;
}

}  // namespace warpsim::test
