#pragma once

#include <algorithm>
#include <array>
#include <nlohmann/json_fwd.hpp>
#include <string_view>
#include <vector>
#include "support/units.h"

namespace warpsim {

/// The signals of a wave come in these groups.
enum class SignalGroup : uint8_t {
  kBlocks,
  kIssue,
  kWarps,
  kLanes,
  kRegisters,
  kShared,
  kMemory,
  kDram,
  kRtl,
  kParts
};
inline constexpr auto kSignalGroupNames = std::to_array<std::string_view>(
    {"blocks", "issue", "warps", "lanes", "registers", "shared", "memory", "dram", "rtl", "parts"});

/// Whole numbers that a user listed, as ranges with both ends included.
struct NumberList {
  std::vector<std::pair<uint64_t, uint64_t>> ranges;

  [[nodiscard]] bool given() const { return !ranges.empty(); }
  [[nodiscard]] bool holds(uint64_t number) const {
    return std::any_of(ranges.begin(), ranges.end(), [number](const auto& range) {
      return number >= range.first && number <= range.second;
    });
  }
};

/// What to record of a run.
struct TraceSettings {
  bool wave = false;
  bool text = false;
  bool timeline = false;
  bool report = false;

  NumberList sms;
  /// Counted from 0, as in the statistics.
  NumberList launches;
  /// On the run's time axis or, if launches are listed, from the start of each. `to` is included.
  Cycle from = 0;
  Cycle to = kNever;
  /// Bit i stands for SignalGroup i.
  uint32_t groups = ~0U;
  /// Whether the user chose any of the above, even if only to ask for everything.
  bool filtered = false;
  /// The one shown in detail if none is listed.
  uint32_t default_sm = 0;
  /// The wave is written as time passes, so it lacks stalls, whose causes are known only later.
  bool live = false;
  /// The text has a line of addresses after each access.
  bool addresses = false;
  /// The block and the thread that the text is to follow, each as x, y and z. Or empty.
  std::vector<uint32_t> followed{};
  /// The launches' numbers may turn out higher, since an earlier process is still running. So each
  /// that could become a listed one is traced, and each stretch as if it were the only one.
  bool provisional_numbers = false;

  [[nodiscard]] bool any() const { return wave || text || timeline || report; }
  [[nodiscard]] bool in_detail(uint32_t sm) const {
    return sms.given() ? sms.holds(sm) : sm == default_sm;
  }
  [[nodiscard]] bool shows(SignalGroup group) const {
    return (groups >> static_cast<uint32_t>(group) & 1) != 0;
  }
};

void to_json(nlohmann::ordered_json& json, const TraceSettings& settings);
void from_json(const nlohmann::ordered_json& json, TraceSettings& settings);

}  // namespace warpsim
