#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>
#include "trace/wave/wave.h"

namespace warpsim {

/// Adds signals to a wave, and keeps the place of each in the layout that GTKWave opens with.
class SignalBook {
 public:
  enum class Radix : uint8_t { kDecimal, kHex };

  /// Sections are shown in the order of their ranks.
  struct Section {
    int rank = 0;
    std::string title;
    bool open = false;
  };

  explicit SignalBook(Wave& wave) : wave_(wave) {}

  [[nodiscard]] Wave& wave() const { return wave_; }

  /// The module of the signals that follow.
  void enter(std::string scope) { scope_ = std::move(scope); }
  /// Where they are shown, and what goes before their names there.
  void show_in(const Section& section, std::string label = "");
  /// Whether sections take the signals that follow. Those left out are still in the wave.
  void set_shown(bool shown) { shown_ = shown; }

  /// Rests at 0.
  SignalId count(const char* name, uint32_t bits = 1);
  /// Rests at nothing.
  SignalId value(const char* name, uint32_t bits, Radix radix = Radix::kDecimal);
  SignalId text(const char* name, const char* resting_text = "-");
  /// The id of an instruction, which is how one is followed from module to module.
  SignalId id(const char* name = "id") { return value(name, 40); }
  void show(SignalId signal, Radix radix);

  /// A GTKWave save file, less the names of the files, that opens at `first_cycle`.
  [[nodiscard]] std::string layout(Cycle first_cycle, uint64_t period_picoseconds, bool all_open,
                                   std::optional<Cycle> marker) const;

 private:
  Wave& wave_;
  std::string scope_;
  std::string label_;
  bool shown_ = true;
  /// By rank, with the lines that it has in the save file.
  std::map<int, std::pair<Section, std::string>> sections_;
  int rank_ = 0;
};

}  // namespace warpsim
