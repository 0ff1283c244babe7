#include "trace/wave/rtl_failure_signals.h"

#include <tuple>
#include <utility>

namespace warpsim {

RtlFailureSignals::RtlFailureSignals(SignalBook& book, const std::string& gpu_scope,
                                     const TraceContext& context)
    : wave_(book.wave()), context_(context) {
  book.enter(gpu_scope + ".rtl_failure");
  book.set_shown(false);
  marker_ = book.count("marker");
  sm_ = book.value("sm", 10);
  sp_ = book.value("sp", 16);
  result_ = book.value("result", 64);
  expected_ = book.value("expected", 64);
}

void RtlFailureSignals::on(const event::RtlFailed& failed) {
  const auto order = [](const event::RtlFailed& one) {
    return std::tuple(one.cycle, one.sm, one.group, one.lane);
  };
  if (!settled_ && context_.wants(failed.cycle) &&
      (!earliest_ || order(failed) < order(*earliest_)))
    earliest_ = failed;
}

std::optional<event::RtlFailed> RtlFailureSignals::settle(Cycle cycle) {
  if (!earliest_ || earliest_->cycle >= cycle) return {};
  settled_ = true;
  const event::RtlFailed& first = *earliest_;
  wave_.pulse(marker_, first.cycle, first.cycle + 1, 1U);
  wave_.set(sm_, first.cycle, first.sm);
  wave_.set(sp_, first.cycle, first.group * context_.config.sm.lane_group_width + first.lane);
  if (first.mismatch) {
    wave_.set(result_, first.cycle, first.result);
    wave_.set(expected_, first.cycle, first.expected);
  }
  return std::exchange(earliest_, std::nullopt);
}

void RtlFailureSignals::show(SignalBook& book) const {
  book.show_in({kRank, "first failure of the RTL", true}, "failure");
  for (const SignalId signal : {marker_, sm_, sp_}) book.show(signal, SignalBook::Radix::kDecimal);
  for (const SignalId signal : {result_, expected_}) book.show(signal, SignalBook::Radix::kHex);
}

}  // namespace warpsim
