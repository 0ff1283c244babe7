#pragma once

#include <cstdint>
#include <string>
#include <vector>

// The pins of sp_lane, as C++. This is all that warpsim and a verilated lane know of each other.
namespace warpsim::rtl {

/// The cycles from valid_i to valid_o of the lane in sv/, which every preset's latency includes.
inline constexpr uint32_t kStockDepth = 4;

struct LaneInputs {
  bool reset = false;
  bool valid = false;
  uint8_t tag = 0;
  bool enable = false;
  uint32_t control = 0;
  uint64_t a = 0;
  uint64_t b = 0;
  uint64_t c = 0;
};

struct LaneOutputs {
  bool valid = false;
  uint8_t tag = 0;
  bool flag = false;
  uint64_t result = 0;
};

/// A port or register of a lane, of at most 64 bits.
struct LaneSignal {
  /// The instances that lead to it from sp_lane, with dots between. Empty for the lane's own.
  std::string scope;
  std::string name;
  uint32_t bits = 0;
};

class Lane {
 public:
  virtual ~Lane() = default;

  /// Ends the present cycle with a rising edge, and gives the outputs of the next, with `inputs`.
  virtual LaneOutputs clock(const LaneInputs& inputs) = 0;

  [[nodiscard]] virtual std::vector<LaneSignal> signals() = 0;
  /// Appends the present values of signals().
  virtual void sample(std::vector<uint64_t>& values) = 0;
};

/// What a lane's shared library exports. The number changes whenever this file does.
using MakeLane = Lane*();
inline constexpr const char* kMakeLaneSymbol = "warpsim_make_lane_1";

}  // namespace warpsim::rtl
