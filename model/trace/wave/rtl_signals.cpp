#include "trace/wave/rtl_signals.h"

#include <fmt/format.h>

namespace warpsim {

RtlSignals::RtlSignals(SignalBook& book, const std::string& sm_scope, const TraceContext& context)
    : wave_(book.wave()), context_(context), groups_(context.config.sm.lane_groups()) {
  book.show_in({235, "RTL ports of SP 0", true}, "RTL");
  for (uint32_t group = 0; group < groups_.size(); ++group) {
    bool first = true;
    for (uint32_t lane = 0; lane < context.config.sm.lane_group_width; ++lane) {
      for (const auto& [scope, name, bits] : context.rtl.signals) {
        const std::string path = fmt::format("{}.rtl.lanes{}.lane{}{}{}", sm_scope, group, lane,
                                             scope.empty() ? "" : ".", scope);
        const SignalId signal = wave_.add_number({path, name, bits}, Wave::Rest::kNothing);
        if (std::exchange(first, false)) groups_[group].first = signal;
      }
    }
  }
  show_lane(book, 0, 0);
}

void RtlSignals::show_lane(SignalBook& book, uint32_t group, uint32_t lane) const {
  const std::vector<SignalDeclaration>& signals = context_.rtl.signals;
  auto signal = static_cast<SignalId>(groups_[group].first + lane * signals.size());
  for (const auto& [scope, name, bits] : signals) {
    const bool is_port = scope.empty() && (name.ends_with("_i") || name.ends_with("_o"));
    if (is_port || scope == event::RtlClocked::kCheckScope)
      book.show(signal, SignalBook::Radix::kHex);
    ++signal;
  }
}

void RtlSignals::on(const event::LaunchStarted& /*start*/) {
  for (Group& group : groups_) group.last.clear();
}

void RtlSignals::on(const event::RtlClocked& clocked) {
  if (clocked.cycle > context_.to) return;
  Group& group = groups_[clocked.group];
  values_.clear();
  clocked.sample(values_);
  for (uint32_t i = 0; i < values_.size(); ++i) {
    if (group.last.empty() || group.last[i] != values_[i])
      wave_.set(group.first + i, clocked.cycle, values_[i]);
  }
  group.last.swap(values_);
}

}  // namespace warpsim
