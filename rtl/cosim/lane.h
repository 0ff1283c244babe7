#pragma once

#include <cstdint>
#include <string>
#include <vector>

// The pins of sp_lane, as C++. This is all that warpsim and a verilated lane know of each other.
namespace warpsim::rtl {

/// The cycles from valid_i to valid_o of the lane in sv/, which every preset's latency includes.
inline constexpr uint32_t kStockDepth = 4;
/// A lane that takes longer is thought never to answer. No two tags in flight are then the same.
inline constexpr uint32_t kMostWaitCycles = 250;

struct LaneInputs {
  bool reset = false;
  bool valid = false;
  uint8_t tag = 0;
  bool enable = false;
  uint32_t control = 0;
  uint64_t a = 0;
  uint64_t b = 0;
  uint64_t c = 0;
  /// For $time.
  uint64_t cycle = 0;
};

struct LaneOutputs {
  /// When an assertion failed, or the lane called $error, $fatal, $stop or $finish.
  enum class Failed : uint8_t { kNever, kAtRisingEdge, kOnNewInputs };

  bool valid = false;
  uint8_t tag = 0;
  bool flag = false;
  uint64_t result = 0;
  /// These two are high if the lane lacks the port.
  bool ready = true;
  bool supported = true;
  Failed failed = Failed::kNever;
};

/// A net of a lane, of at most 64 bits.
struct LaneSignal {
  /// The instances that lead to it from sp_lane, with dots between. Empty for the lane's own.
  std::string scope;
  std::string name;
  uint32_t bits = 0;
};

struct LaneSetup {
  /// For %m. An instance without one prints nothing.
  std::string name{};
  uint64_t period_picoseconds = 0;
};

class Lane {
 public:
  virtual ~Lane() = default;

  /// Ends the present cycle with a rising edge, and gives the outputs of the next, with `inputs`.
  virtual LaneOutputs clock(const LaneInputs& inputs) = 0;
  /// What it said when it first failed. It has failed until this is called.
  virtual std::string take_failure() = 0;

  [[nodiscard]] virtual std::vector<LaneSignal> signals() = 0;
  /// Whether those are all of its nets, or only its ports and registers.
  [[nodiscard]] virtual bool has_all_nets() const = 0;
  /// Appends the present values of signals().
  virtual void sample(std::vector<uint64_t>& values) = 0;
};

/// What a lane's shared library exports. The number changes whenever this file does.
using MakeLane = Lane*(const LaneSetup&);
inline constexpr const char* kMakeLaneSymbol = "warpsim_make_lane_2";

}  // namespace warpsim::rtl
