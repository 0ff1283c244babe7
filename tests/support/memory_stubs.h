#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <deque>
#include <vector>

#include "protocol/memory_request.h"
#include "support/module_bench.h"

// Both ends of the TLM-2.0 base protocol, written apart from the model's own ports. A cycle is 1
// ns.
namespace warpsim::test {

inline Cycle cycle_at(const sc_core::sc_time& delay) { return Clock(1000).cycle_after(delay); }

/// Sends its requests in order, each as soon as the one before has had END_REQ.
class StubMaster final : public sc_core::sc_module {
 public:
  struct Request : tlm::tlm_generic_payload {
    std::array<uint8_t, kLineBytes> data{};
    Cycle accepted = kNever;
    Cycle answered = kNever;
  };

  explicit StubMaster(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.register_nb_transport_bw(this, &StubMaster::called_back);
  }

  Request& send(tlm::tlm_command command, uint64_t address, uint32_t bytes = kLineBytes,
                RequestInfo::Kind kind = RequestInfo::Kind::kCached, uint8_t fill = 0) {
    Request& request = requests_.emplace_back();
    request.set_command(command);
    request.set_address(address);
    request.set_data_length(bytes);
    request.set_data_ptr(request.data.data());
    request.data.fill(fill);
    info_of(request).kind = kind;
    info_of(request).timing_only = kind >= RequestInfo::Kind::kLocal;
    send_waiting();
    return request;
  }

  Request& read(uint64_t address, uint32_t bytes = kLineBytes) {
    return send(tlm::TLM_READ_COMMAND, address, bytes);
  }
  Request& write(uint64_t address, uint8_t fill) {
    return send(tlm::TLM_WRITE_COMMAND, address, kLineBytes, RequestInfo::Kind::kCached, fill);
  }

  tlm_utils::simple_initiator_socket<StubMaster> socket{"socket"};

 private:
  void send_waiting() {
    while (sent_ < requests_.size() && (sent_ == 0 || requests_[sent_ - 1].accepted != kNever)) {
      const Cycle cycle = std::max(cycle_at({}), sent_ == 0 ? 0 : requests_[sent_ - 1].accepted);
      Request& request = requests_[sent_++];
      tlm::tlm_phase phase = tlm::BEGIN_REQ;
      sc_core::sc_time delay = Clock(1000).delay_until(cycle);
      if (socket->nb_transport_fw(request, phase, delay) == tlm::TLM_UPDATED)
        request.accepted = cycle_at(delay);
    }
  }

  tlm::tlm_sync_enum called_back(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                 sc_core::sc_time& delay) {
    auto& request = static_cast<Request&>(payload);
    if (phase == tlm::BEGIN_RESP) {
      EXPECT_NE(request.accepted, kNever);
      EXPECT_EQ(request.answered, kNever);
      request.answered = cycle_at(delay);
      return tlm::TLM_COMPLETED;
    }
    request.accepted = cycle_at(delay);
    send_waiting();
    return tlm::TLM_ACCEPTED;
  }

  std::deque<Request> requests_;
  size_t sent_ = 0;
};

/// 64 KiB that repeat over all addresses. It takes a request every `interval` cycles, and answers
/// `latency` cycles after each.
class StubMemory final : public sc_core::sc_module {
 public:
  struct Seen {
    bool write;
    uint64_t address;
    uint32_t bytes;

    bool operator==(const Seen&) const = default;
  };

  explicit StubMemory(const sc_core::sc_module_name& name, Cycle latency = 100, Cycle interval = 1)
      : sc_module(name), latency_(latency), interval_(interval) {
    socket.register_nb_transport_fw(this, &StubMemory::called);
    socket.register_get_direct_mem_ptr(this, &StubMemory::grant);
  }

  tlm_utils::simple_target_socket<StubMemory> socket{"socket"};
  std::vector<uint8_t> bytes = std::vector<uint8_t>(65536);
  std::vector<Seen> seen;
  std::vector<Cycle> arrivals;

 private:
  tlm::tlm_sync_enum called(tlm::tlm_generic_payload& request, tlm::tlm_phase& phase,
                            sc_core::sc_time& delay) {
    const Cycle cycle = cycle_at(delay);
    EXPECT_EQ(phase, tlm::BEGIN_REQ);
    EXPECT_TRUE(arrivals.empty() || cycle >= arrivals.back() + interval_) << "sent before END_REQ";
    seen.push_back({request.is_write(), request.get_address(), request.get_data_length()});
    arrivals.push_back(cycle);
    perform(request, &bytes[request.get_address() % bytes.size()]);
    for (const auto& [next, after] :
         {std::pair{tlm::END_REQ, interval_}, {tlm::BEGIN_RESP, latency_}}) {
      tlm::tlm_phase sent = next;
      sc_core::sc_time when = Clock(1000).delay_until(cycle + after);
      socket->nb_transport_bw(request, sent, when);
    }
    return tlm::TLM_ACCEPTED;
  }

  bool grant(tlm::tlm_generic_payload& query, tlm::tlm_dmi& dmi) {
    dmi.set_start_address(query.get_address() / bytes.size() * bytes.size());
    dmi.set_end_address(dmi.get_start_address() + bytes.size() - 1);
    dmi.set_dmi_ptr(bytes.data());
    dmi.allow_read_write();
    return true;
  }

  Cycle latency_;
  Cycle interval_;
};

}  // namespace warpsim::test
