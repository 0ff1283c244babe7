#include "trace/wave/issue_signals.h"

#include <fmt/format.h>

namespace warpsim {

IssueSignals::IssueSignals(SignalBook& book, const std::string& sm_scope,
                           const TraceContext& context)
    : wave_(book.wave()), context_(context), schedulers_(context.config.sm.schedulers) {
  using Radix = SignalBook::Radix;
  for (size_t i = 0; i < schedulers_.size(); ++i) {
    const std::string scope = fmt::format("{}.scheduler{}", sm_scope, i);
    const SignalBook::Section section{100 + static_cast<int>(i), fmt::format("scheduler {}", i),
                                      true};
    book.enter(scope);
    book.show_in(section);
    schedulers_[i].stall = book.text("stall", "no_warps");
    for (uint32_t place = 0; place < context.config.sm.issue_width; ++place) {
      if (place != 0) {
        book.enter(fmt::format("{}.dual{}", scope, place));
        book.show_in({150, "dual issue"}, fmt::format("scheduler {}", i));
      }
      schedulers_[i].places.push_back({book.count("issue_valid"), book.id(), book.value("warp", 10),
                                       book.value("pc", 24), book.text("instruction"),
                                       book.text("source_line"),
                                       book.value("active_mask", kWarpSize, Radix::kHex),
                                       book.value("enabled_mask", kWarpSize, Radix::kHex)});
    }
  }
}

void IssueSignals::on(const event::LaunchStarted& /*start*/) {
  for (Scheduler& scheduler : schedulers_) scheduler.live_warps = 0;
}

void IssueSignals::on(const event::WarpChanged& change) {
  Scheduler& scheduler = scheduler_of(change.warp);
  if (change.kind == event::WarpChanged::Kind::kStarted && scheduler.live_warps++ == 0)
    scheduler.waiting_from = change.cycle;
  if (change.kind == event::WarpChanged::Kind::kEnded && --scheduler.live_warps == 0 &&
      !context_.settings.live)
    wave_.rest(scheduler.stall, scheduler.waiting_from);
}

void IssueSignals::on(const event::Issued& issue) {
  Scheduler& scheduler = scheduler_of(issue.work.warp);
  const Cycle cycle = issue.cycle;
  if (std::exchange(scheduler.last_issue, cycle) != cycle) scheduler.next_place = 0;
  const Place& place = scheduler.places[scheduler.next_place++];
  scheduler.waiting_from = cycle + context_.config.sm.issue_interval_cycles;
  wave_.set_text(scheduler.stall, cycle, "none");
  wave_.pulse(place.valid, cycle, cycle + 1, 1U);
  // These stay until the next issue, which leaves room to read them.
  const ListedInstruction& listed = context_.listed(issue.work);
  wave_.set(place.id, cycle, issue.work.id);
  wave_.set(place.warp, cycle, issue.work.warp.slot);
  wave_.set(place.pc, cycle, issue.work.pc);
  wave_.set_text(place.instruction, cycle, listed.text.c_str());
  wave_.set_text(place.source_line, cycle, listed.source.c_str());
  wave_.set(place.active_mask, cycle, issue.active);
  wave_.set(place.enabled_mask, cycle, issue.enabled);
}

void IssueSignals::on(const event::IdleSlots& idle) {
  Scheduler& scheduler = scheduler_of(idle.warp);
  const Cycle from = std::max(idle.from, scheduler.waiting_from);
  if (from < idle.to && !context_.settings.live)
    wave_.set_text(scheduler.stall, from, name_of(idle.cause));
}

Cycle IssueSignals::undecided_from() const {
  Cycle first = kNever;
  for (const Scheduler& scheduler : schedulers_) {
    if (scheduler.live_warps != 0 && !context_.settings.live)
      first = std::min(first, scheduler.waiting_from);
  }
  return first;
}

}  // namespace warpsim
