#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

#include "instruction_info.h"
#include "module_part.h"

namespace warpsim {

/// One instruction of one warp, whose operands are there at `cycle`. Any number may be in flight,
/// and they may finish in any order.
struct [[gnu::visibility("default")]] UnitRequest : PartRequest {
  /// Which of those that share the unit sent it.
  uint32_t scheduler = 0;
  uint32_t warp_slot = 0;
  InstructionInfo instruction;
  /// Those that are active and whose guard holds. Only their results count.
  uint32_t lanes = 0;
  /// For how long the stock unit would be held, and when it would have the result.
  uint32_t busy_cycles = 0;
  uint32_t latency_cycles = 0;
  /// A 64-bit value is two of these, the low word first.
  std::span<const LaneValues> sources;
  std::span<LaneValues> results;
  std::span<const LaneValues> stock_results;

  /// As `warpsim disasm` shows it: "mad.f32".
  [[nodiscard]] virtual std::string name() const = 0;
  /// Gives the results that the instruction means.
  void compute() const { std::ranges::copy(stock_results, results.begin()); }

 protected:
  virtual ~UnitRequest() = default;
};

/// Stands for one group of SPs, or for one unit beside them.
class [[gnu::visibility("default")]] UnitPart : public ModulePart<UnitRequest> {
 public:
  struct Setup {
    Part& part;
    const sc_core::sc_module_name& name;
    PartClock& clock;
    uint32_t sm = 0;
    /// "sp", "sfu", "fp64", "int", "tensor", "tma" or "custom", and which of the SM's it is.
    std::string_view unit;
    uint32_t index = 0;
    /// Its lanes, as configured.
    uint32_t width = 0;
    uint32_t schedulers = 0;
  };

 protected:
  explicit UnitPart(const Setup& setup) : ModulePart(setup.name) {}
};

}  // namespace warpsim
