#include "hardware/sm/parts/part_bridge.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>

namespace warpsim {
namespace {

/// A wake cannot be taken back, and a far one would keep a platform's time running.
constexpr Cycle kWatchCycles = 1024;

bool has_process(const sc_core::sc_object* object) {
  return std::string_view(object->kind()).ends_with("_process") ||
         std::ranges::any_of(object->get_child_objects(), has_process);
}

}  // namespace

PartBridge::PartBridge(const sc_core::sc_module_name& name, ClockDomain& domain,
                       const LoadedPart& part, PartSite::Where where, const GpuConfig& config,
                       Listener listener)
    : sc_module(name),
      Clocked(domain),
      site_(domain, part, where),
      listener_(std::move(listener)),
      clock_(config.gpu.clock_mhz) {}

void PartBridge::start_of_simulation() {
  in_step_ = has_process(this);
  if (in_step_) domain().keep_in_step();
}

void PartBridge::dismiss(const std::string& misdeed) {
  site_.dismiss(misdeed);
  Clocked::wake_at(now());
}

void PartBridge::wake_at(uint64_t cycle) {
  if (check_cycle("cycle to wake_at", cycle, now() + 1))
    Clocked::wake_at(*wakes_.insert(cycle).first);
}

bool PartBridge::check_cycle(const char* name, Cycle given, Cycle earliest) {
  if (given == kNoCycle) {
    dismiss(fmt::format("gave no {}", name));
  } else if (given < earliest) {
    dismiss(fmt::format("gave {} as the {}, which must be {} or later", given, name, earliest));
  } else if (given - earliest > kPatienceCycles) {
    dismiss(fmt::format("gave {} as the {}, which is more than {} cycles ahead", given, name,
                        kPatienceCycles));
  }
  return !dismissed();
}

tlm::tlm_sync_enum PartBridge::take_answer(PartRequest& request, Cycle asked, Answers allowed,
                                           tlm::tlm_sync_enum answer) {
  const Open open{&request, asked, answer != tlm::TLM_ACCEPTED,
                  answer == tlm::TLM_COMPLETED || allowed != Answers::kAny};
  if (!dismissed() && answer != tlm::TLM_COMPLETED &&
      (allowed == Answers::kAtOnce || (open.is_free && open.has_result))) {
    dismiss(fmt::format("returned {} where TLM_COMPLETED is due",
                        open.is_free ? "TLM_UPDATED" : "TLM_ACCEPTED"));
  }
  if (!dismissed() && open.is_free) check_cycle("free_cycle", request.free_cycle, asked);
  if (!dismissed() && open.has_result) check_cycle("result_cycle", request.result_cycle, asked);
  if (dismissed()) {
    if (!open_.empty()) Clocked::wake_at(now());
    return tlm::TLM_COMPLETED;
  }
  if (follows_signals()) Clocked::wake_at(now() + 1);
  if (answer == tlm::TLM_COMPLETED) return answer;
  open_.push_back(open);
  Clocked::wake_at(now() + kWatchCycles);
  return answer;
}

void PartBridge::take_call_back(PartRequest& request, tlm::tlm_phase phase) {
  call_backs_.emplace_back(&request, phase);
  Clocked::wake_at(now());
}

Cycle PartBridge::tick(Cycle cycle) {
  if (wakes_.erase(cycle) != 0) site_.attempt("tick", [&] { tick_part(cycle); });
  site_.show_signals();
  for (const auto& [request, phase] : std::exchange(call_backs_, {})) {
    if (!dismissed()) follow_call_back(request, phase, cycle);
  }
  const Cycle next = watch_patience(cycle);
  if (dismissed()) abandon_requests();
  if (follows_signals()) return cycle + 1;
  return std::min(next, wakes_.empty() ? kNever : *wakes_.begin());
}

void PartBridge::follow_call_back(PartRequest* request, tlm::tlm_phase phase, Cycle cycle) {
  const auto open = std::ranges::find(open_, request, &Open::request);
  const bool responds = phase == tlm::BEGIN_RESP;
  if (open == open_.end()) {
    dismiss(
        fmt::format("called back with {} for a request that it does not hold", phase.get_name()));
    return;
  }
  if (responds ? !open->is_free || open->has_result : phase != tlm::END_REQ || open->is_free) {
    dismiss(fmt::format("called back with {} where {} is due", phase.get_name(),
                        open->is_free ? "BEGIN_RESP" : "END_REQ"));
    return;
  }
  const Cycle earliest = std::max(cycle + 1, open->asked);
  if (responds ? !check_cycle("result_cycle", request->result_cycle, earliest)
               : !check_cycle("free_cycle", request->free_cycle, earliest))
    return;
  const bool ends = responds || open->has_result;
  const bool awaited = !open->abandoned;
  open->is_free = true;
  if (ends) open_.erase(open);
  if (awaited && !responds) listener_.on_free(*request);
  if (awaited && ends) listener_.on_result(*request);
}

/// Returns when it must look again.
Cycle PartBridge::watch_patience(Cycle cycle) {
  const auto oldest = std::ranges::find(open_, false, &Open::abandoned);
  if (oldest == open_.end() || dismissed()) return kNever;
  if (cycle < oldest->asked + kPatienceCycles)
    return std::min(cycle + kWatchCycles, oldest->asked + kPatienceCycles);
  dismiss(fmt::format("has not answered the request of cycle {} with {}", oldest->asked,
                      oldest->is_free ? "BEGIN_RESP" : "END_REQ"));
  return kNever;
}

void PartBridge::abandon_requests() {
  for (Open& open : open_) {
    if (!std::exchange(open.abandoned, true)) listener_.on_abandoned(*open.request, open.is_free);
  }
}

}  // namespace warpsim
