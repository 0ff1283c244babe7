#pragma once

#include <optional>

#include "host/joining/shift.h"
#include "trace/wave/wave_records.h"

namespace warpsim {

/// Makes one waveform of several, which have the same signals.
class WaveJoiner final : private WaveWriter {
 public:
  WaveJoiner(const GpuConfig& config, RecordSink& sink);

  void begin_process(Shift shift);
  /// These return as RecordSink::take does. The first is for the run's first waveform, which is
  /// right as it is.
  bool pass(std::string_view record);
  bool add(std::string_view record);
  bool add_layout(std::string layout);

 private:
  struct Value {
    enum class Kind : uint8_t { kUnknown, kNumber, kNothing, kText };
    Kind kind = Kind::kUnknown;
    uint64_t number = 0;
    std::string text{};
    bool operator==(const Value&) const = default;
  };

  void declare(std::span<const SignalDeclaration> signals) override;
  void advance(uint64_t picoseconds) override;
  void write_number(SignalId signal, uint64_t value) override;
  void write_nothing(SignalId signal) override;
  void write_text(SignalId signal, std::string_view text) override;
  /// A waveform starts with the value of every signal, which an earlier one may have left so.
  bool changes(SignalId signal, Value value);

  TraceContext context_;
  WavePacker packer_{context_};
  uint64_t period_;
  Shift shift_;
  bool declared_ = false;
  SignalId launch_signal_ = 0;
  std::vector<Value> values_;
  uint64_t free_time_ = 0;
  /// The last that was passed, and so not read.
  std::string passed_;
  /// Whether the layout so far opens on a failure.
  std::optional<bool> has_marker_;
};

}  // namespace warpsim
