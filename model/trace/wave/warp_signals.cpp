#include "trace/wave/warp_signals.h"

#include <fmt/format.h>
#include "isa/disassembly.h"

namespace warpsim {

WarpSignals::WarpSignals(SignalBook& book, const std::string& sm_scope, const TraceContext& context)
    : wave_(book.wave()), context_(context) {
  for (uint32_t i = 0; i < warp_slots_of(context.config); ++i) {
    const std::string label = fmt::format("warp {}", i);
    book.enter(fmt::format("{}.warps.warp{}", sm_scope, i));
    const bool first = i == 0;
    book.show_in(first ? SignalBook::Section{200, label, true}
                       : SignalBook::Section{400, "states of the other warps"},
                 first ? "" : label);
    const SignalId state = book.text("state", "empty");
    if (!first) book.show_in({410, "more of the other warps"}, label);
    slots_.push_back({state, book.value("block", 48), book.value("pc", 24),
                      book.value("mask", kWarpSize, SignalBook::Radix::kHex),
                      book.value("divergence_depth", 16), book.text("scoreboard")});
  }
}

void WarpSignals::on(const event::LaunchStarted& /*start*/) {
  results_.clear();
  for (Slot& slot : slots_) slot.pending_rows.clear();
}

void WarpSignals::on(const event::WarpChanged& change) {
  using Kind = event::WarpChanged::Kind;
  Slot& slot = slots_[change.warp.slot];
  if (change.kind == Kind::kStarted) {
    slot.program = change.warp.launch->program;
    slot.since = change.cycle;
    slot.cause_shown = false;
    wave_.set(slot.block, change.cycle, change.warp.block);
  } else if (change.kind == Kind::kReachedBarrier || change.kind == Kind::kEnded) {
    slot.cause_shown = true;
    wave_.set_text(slot.state, slot.since, change.kind == Kind::kEnded ? "ended" : "barrier");
  } else if (change.kind == Kind::kRetired) {
    const Cycle cycle = std::max(change.cycle, slot.since + 1);
    for (const SignalId signal : {slot.state, slot.block, slot.pc, slot.mask, slot.depth})
      wave_.rest(signal, cycle);
  }
}

void WarpSignals::on(const event::WarpWaits& wait) {
  Slot& slot = slots_[wait.warp.slot];
  const bool first = !std::exchange(slot.cause_shown, true);
  const Cycle ready = std::max(wait.until, slot.since);
  if (first) wave_.set_text(slot.state, slot.since, name_of(wait.cause));
  if (ready != kNever) wave_.set_text(slot.state, ready, "ready");
  // A warp that leaves a barrier may be on another path than the one that came last.
  const Cycle moved = first ? slot.since : ready;
  if (moved == kNever) return;
  wave_.set(slot.pc, moved, wait.pc);
  wave_.set(slot.mask, moved, wait.active);
  wave_.set(slot.depth, moved, wait.divergence_depth);
}

void WarpSignals::on(const event::Issued& issue) {
  land_results_before(issue.cycle + 1);
  Slot& slot = slots_[issue.work.warp.slot];
  slot.since = issue.cycle + 1;
  slot.cause_shown = false;
  wave_.set_text(slot.state, issue.cycle, "issue");
  for_each_destination_row(*issue.work.instruction, [&](uint32_t row) {
    if (row != slot.program->sink_row()) slot.pending_rows.push_back(row);
  });
  if (issue.work.instruction->destination_count != 0) show_scoreboard(slot, issue.cycle);
}

void WarpSignals::on(const event::Completed& result) {
  results_.emplace(result.cycle,
                   std::pair(&slots_[result.work.warp.slot], result.work.instruction));
}

void WarpSignals::land_results_before(Cycle cycle) {
  for (; !results_.empty() && results_.begin()->first < cycle; results_.erase(results_.begin())) {
    const auto [slot, instruction] = results_.begin()->second;
    for_each_destination_row(
        *instruction, [rows = &slot->pending_rows](uint32_t row) { std::erase(*rows, row); });
    show_scoreboard(*slot, results_.begin()->first);
  }
}

void WarpSignals::show_scoreboard(const Slot& slot, Cycle cycle) {
  if (slot.pending_rows.empty()) {
    wave_.set_text(slot.scoreboard, cycle, "-");
    return;
  }
  std::string text;
  for (const uint32_t row : slot.pending_rows) text += register_name(*slot.program, row) + ' ';
  text.pop_back();
  wave_.set_text(slot.scoreboard, cycle, std::move(text));
}

}  // namespace warpsim
