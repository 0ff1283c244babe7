#include "host/joining/wave_joiner.h"

#include <algorithm>
#include <utility>

#include "trace/wave/wave.h"

namespace warpsim {
namespace {

struct WaveEnd final : WaveWriter {
  void declare(std::span<const SignalDeclaration> /*signals*/) override {}
  void advance(uint64_t picoseconds) override { free_time = picoseconds + 1; }
  void write_number(SignalId /*signal*/, uint64_t /*value*/) override {}
  void write_nothing(SignalId /*signal*/) override {}
  void write_text(SignalId /*signal*/, std::string_view /*text*/) override {}

  uint64_t free_time = 0;
};

}  // namespace

WaveJoiner::WaveJoiner(const GpuConfig& config, RecordSink& sink)
    : context_{config, {}, &sink}, period_(wave_period_picoseconds(config.gpu.clock_mhz)) {}

void WaveJoiner::begin_process(Shift shift) {
  shift_ = shift;
  values_.clear();
  WaveEnd end;
  unpack_wave(std::exchange(passed_, {}), end);
  free_time_ = std::max(free_time_, end.free_time);
}

bool WaveJoiner::pass(std::string_view record) {
  declared_ = true;
  passed_ = record;
  return context_.sink->take(RecordKind::kWave, record);
}

bool WaveJoiner::add(std::string_view record) {
  unpack_wave(record, *this);
  packer_.flush();
  return !context_.failed;
}

bool WaveJoiner::add_layout(std::string layout) {
  // See SignalBook::layout. The marker follows the zoom.
  const size_t zoom_at = layout.find("\n*");
  const std::string zoom = layout.substr(zoom_at, layout.find(' ', zoom_at) + 1 - zoom_at);
  const bool has_marker = layout[zoom_at + zoom.size()] != '-';
  if (has_marker_ && (*has_marker_ || !has_marker)) return true;
  has_marker_ = has_marker;
  shift_number(layout, zoom, shift_.cycles * period_);
  shift_number(layout, "[timestart] ", shift_.cycles * period_);
  return context_.sink->take(RecordKind::kWaveLayout, layout);
}

void WaveJoiner::declare(std::span<const SignalDeclaration> signals) {
  if (!std::exchange(declared_, true)) packer_.declare(signals);
  values_.resize(signals.size());
  launch_signal_ = static_cast<SignalId>(
      std::ranges::find(signals, "launch", &SignalDeclaration::name) - signals.begin());
}

void WaveJoiner::advance(uint64_t picoseconds) {
  // A process that was killed may have shown a few more cycles than it has counted.
  const uint64_t time = std::max(picoseconds + shift_.cycles * period_, free_time_);
  free_time_ = time + 1;
  packer_.advance(time);
}

void WaveJoiner::write_number(SignalId signal, uint64_t value) {
  if (signal == Wave::kCycle) value += shift_.cycles;
  if (signal == launch_signal_) value += shift_.launches;
  if (changes(signal, {Value::Kind::kNumber, value})) packer_.write_number(signal, value);
}

void WaveJoiner::write_nothing(SignalId signal) {
  if (changes(signal, {Value::Kind::kNothing})) packer_.write_nothing(signal);
}

void WaveJoiner::write_text(SignalId signal, std::string_view text) {
  if (changes(signal, {Value::Kind::kText, 0, std::string(text)})) packer_.write_text(signal, text);
}

bool WaveJoiner::changes(SignalId signal, Value value) {
  if (values_.at(signal) == value) return false;
  values_[signal] = std::move(value);
  return true;
}

}  // namespace warpsim
