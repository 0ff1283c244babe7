#pragma once

#include <algorithm>
#include <functional>
#include <optional>

#include "hardware/engine/clock_domain.h"
#include "hardware/engine/pacer.h"
#include "hardware/protocol/memory_request.h"
#include "hardware/protocol/sockets.h"
#include "support/ring.h"

namespace warpsim {

/// The target's side of the memory protocol: a finite queue, a cycle away from its initiator. While
/// the queue is full it holds back END_REQ.
class TargetPort final : public Target<MemoryRequest> {
 public:
  /// Wakes `owner` when a request reaches an empty queue.
  TargetPort(TargetSocket<MemoryRequest>& socket, Clocked& owner, uint32_t entries,
             uint32_t requests_per_cycle = 1)
      : initiator_(socket), owner_(owner), turns_(requests_per_cycle), unused_entries_(entries) {
    socket.bind(*this);
  }

  /// For one that most windows use.
  void keep_at_hand() {
    owner_.domain().host_cache.keep_items(credits_);
    owner_.domain().host_cache.keep_items(requests_);
  }
  /// For one whose requests come from its own domain.
  void keep_trails_at_hand() {
    owner_.domain().host_cache.foresee([this](HostLines& lines) { lines.add_trails(requests_); });
  }

  [[nodiscard]] Cycle next_request_cycle() const { return next_cycle_; }
  [[nodiscard]] std::span<const MemoryRequest> waiting() const { return requests_; }
  [[nodiscard]] MemoryRequest& next_request() { return requests_.front(); }
  /// The request keeps its entry until free_entry, and is valid until then.
  MemoryRequest& take_request() {
    MemoryRequest& request = requests_.pop();
    next_cycle_ = requests_.empty() ? kNever : requests_.front().cycle;
    return request;
  }

  void free_entry(Cycle cycle) {
    credits_.push(cycle + 1);
    if (held_back_) admit_held_back();
  }

  void respond(MemoryRequest& request, Cycle cycle) {
    request.cycle = cycle;
    initiator_.call_back(request, tlm::BEGIN_RESP);
  }

  /// If set, and the host's caches are crowded, it is told of a request as that enters the queue.
  std::function<void(const MemoryRequest&)> foresee;
  /// If set, answers requests for DMI.
  std::function<bool(MemoryRequest&, tlm::tlm_dmi&)> on_dmi_request;

 private:
  [[gnu::flatten]] tlm::tlm_sync_enum nb_transport_fw(MemoryRequest& request, tlm::tlm_phase& phase,
                                                      sc_core::sc_time& /*delay*/) override {
    if (unused_entries_ == 0 && credits_.empty()) {
      held_back_ = request;
      return tlm::TLM_ACCEPTED;
    }
    admit(request);
    phase = tlm::END_REQ;
    return tlm::TLM_UPDATED;
  }

  bool get_direct_mem_ptr(MemoryRequest& query, tlm::tlm_dmi& dmi) override {
    return on_dmi_request && on_dmi_request(query, dmi);
  }

  [[gnu::noinline, gnu::flatten]] void admit_held_back() {
    MemoryRequest request = *held_back_;
    held_back_.reset();
    admit(request);
    initiator_.call_back(request, tlm::END_REQ);
  }

  void admit(MemoryRequest& request) {
    Cycle start = request.cycle;
    if (unused_entries_ != 0 && (credits_.empty() || credits_.front() > start)) {
      --unused_entries_;
    } else {
      start = std::max(start, credits_.pop());
    }
    const Cycle arrival = turns_.take(start) + 1;
    requests_.push(request).cycle = arrival;
    if (foresee && owner_.domain().host_cache.crowded()) foresee(request);
    if (arrival < next_cycle_) owner_.wake_at(next_cycle_ = arrival);
    request.cycle = turns_.free_cycle();
  }

  BackwardPath<MemoryRequest> initiator_;
  Clocked& owner_;
  Turns turns_;
  Cycle next_cycle_ = kNever;
  /// An entry is either unused so far, or has a credit: the cycle from which it is known to be
  /// free.
  uint32_t unused_entries_;
  Ring<Cycle> credits_;
  Ring<MemoryRequest> requests_;
  std::optional<MemoryRequest> held_back_;
};

}  // namespace warpsim
