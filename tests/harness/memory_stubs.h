#pragma once

#include <deque>
#include <vector>

#include "hardware/protocol/memory_request.h"
#include "harness/module_bench.h"

// Both ends of the memory protocol, written apart from the model's own ports. A cycle is 1 ns.
namespace warpsim::test {

/// Sends its requests in order, each dated when the one before was taken.
class StubMaster final : public sc_core::sc_module,
                         private Clocked,
                         private Initiator<MemoryRequest> {
 public:
  struct Request : Trail {
    Cycle accepted = kNever;
    Cycle answered = kNever;
    MemoryRequest payload;
    MaskedLineData data{};
  };

  StubMaster(const sc_core::sc_module_name& name, ClockDomain& domain)
      : sc_module(name), Clocked(domain) {
    socket.bind(static_cast<Initiator<MemoryRequest>&>(*this));
  }

  /// For whole sectors.
  Request& send(MemoryRequest::Command command, uint64_t address, uint32_t bytes = kLineBytes,
                MemoryRequest::Kind kind = MemoryRequest::Kind::kCached, uint8_t fill = 0) {
    Request& request = requests_.emplace_back();
    request.data.bytes.fill(fill);
    const bool timing_only = kind == MemoryRequest::Kind::kLocal ||
                             kind == MemoryRequest::Kind::kConstant ||
                             command == MemoryRequest::Command::kInvalidate;
    MemoryRequest& payload = request.payload = {.line = address / kLineBytes * kLineBytes,
                                                .data = timing_only ? nullptr : &request.data,
                                                .note = &request,
                                                .sectors = sectors_of(address, bytes),
                                                .command = command,
                                                .kind = kind,
                                                .timing_only = timing_only};
    if (payload.is_write()) {
      payload.written = payload.sectors;
      payload.mask = first_lanes(bytes / kWordBytes) << address % kLineBytes / kWordBytes;
    }
    wake_at(Clock(1000).now());
    return request;
  }

  Request& read(uint64_t address, uint32_t bytes = kLineBytes) {
    return send(MemoryRequest::Command::kRead, address, bytes);
  }
  Request& write(uint64_t address, uint8_t fill) {
    return send(MemoryRequest::Command::kWrite, address, kLineBytes, MemoryRequest::Kind::kCached,
                fill);
  }
  /// `enabled` has a bit for each byte of the sector, and covers no word whole.
  void write_bytes(uint64_t sector, uint32_t enabled, uint8_t fill) {
    Request& request = send(MemoryRequest::Command::kWrite, sector, kSectorBytes,
                            MemoryRequest::Kind::kCached, fill);
    request.payload.masked = true;
    request.payload.mask = 0;
    request.data.enabled[sector % kLineBytes / kSectorBytes] = enabled;
  }

  InitiatorSocket<MemoryRequest> socket{"socket"};

 private:
  Cycle tick(Cycle cycle) override {
    while (sent_ < requests_.size() && (sent_ == 0 || requests_[sent_ - 1].accepted != kNever)) {
      MemoryRequest payload = requests_[sent_].payload;
      payload.cycle = std::max(cycle, sent_ == 0 ? 0 : requests_[sent_ - 1].accepted);
      Request& request = requests_[sent_++];
      if (begin_request(socket, payload) == tlm::TLM_UPDATED) request.accepted = payload.cycle;
    }
    return kNever;
  }

  tlm::tlm_sync_enum nb_transport_bw(MemoryRequest& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& /*delay*/) override {
    auto& request = static_cast<Request&>(*payload.note);
    if (phase == tlm::BEGIN_RESP) {
      EXPECT_NE(request.accepted, kNever);
      EXPECT_EQ(request.answered, kNever);
      request.answered = payload.cycle;
      if (payload.lent_by_cache) request.data.bytes = payload.data->bytes;
      return tlm::TLM_COMPLETED;
    }
    request.accepted = payload.cycle;
    wake_at(payload.cycle);
    return tlm::TLM_ACCEPTED;
  }

  std::deque<Request> requests_;
  size_t sent_ = 0;
};

/// 64 KiB that repeat over all addresses. It takes a request every `interval` cycles, and answers
/// `latency` cycles after each.
class StubMemory final : public sc_core::sc_module, private Clocked, private Target<MemoryRequest> {
 public:
  struct Seen {
    bool write;
    uint64_t address;
    uint32_t bytes;

    bool operator==(const Seen&) const = default;
  };

  StubMemory(const sc_core::sc_module_name& name, ClockDomain& domain, Cycle latency = 100,
             Cycle interval = 1)
      : sc_module(name), Clocked(domain), latency_(latency), interval_(interval) {
    socket.bind(static_cast<Target<MemoryRequest>&>(*this));
  }

  TargetSocket<MemoryRequest> socket{"socket"};
  /// It says when it can take another by calling back, and not at once.
  bool holds_back_end_req = false;
  std::vector<uint8_t> bytes = std::vector<uint8_t>(65536);
  std::vector<Seen> seen;
  std::vector<Cycle> arrivals;

 private:
  tlm::tlm_sync_enum nb_transport_fw(MemoryRequest& request, tlm::tlm_phase& phase,
                                     sc_core::sc_time& /*delay*/) override {
    EXPECT_EQ(phase, tlm::BEGIN_REQ);
    EXPECT_TRUE(arrivals.empty() || request.cycle >= arrivals.back() + interval_)
        << "sent before END_REQ";
    seen.push_back({request.is_write(), request.address(), request.length()});
    arrivals.push_back(request.cycle);
    on_their_way_.push_back(request);
    wake_at(request.cycle);
    if (holds_back_end_req) return tlm::TLM_ACCEPTED;
    request.cycle += interval_;
    phase = tlm::END_REQ;
    return tlm::TLM_UPDATED;
  }

  Cycle tick(Cycle cycle) override {
    while (!on_their_way_.empty() && on_their_way_.front().cycle <= cycle) {
      MemoryRequest request = on_their_way_.front();
      on_their_way_.pop_front();
      if (!request.timing_only) perform(request, &bytes[request.line % bytes.size()]);
      request.cycle = cycle + interval_;
      if (holds_back_end_req) call_back(socket, request, tlm::END_REQ);
      request.cycle = cycle + latency_;
      call_back(socket, request, tlm::BEGIN_RESP);
    }
    return on_their_way_.empty() ? kNever : on_their_way_.front().cycle;
  }

  bool get_direct_mem_ptr(MemoryRequest& query, tlm::tlm_dmi& dmi) override {
    dmi.set_start_address(query.line / bytes.size() * bytes.size());
    dmi.set_end_address(dmi.get_start_address() + bytes.size() - 1);
    dmi.set_dmi_ptr(bytes.data());
    dmi.allow_read_write();
    return true;
  }

  Cycle latency_;
  Cycle interval_;
  std::deque<MemoryRequest> on_their_way_;
};

}  // namespace warpsim::test
