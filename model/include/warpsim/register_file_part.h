#pragma once

#include <span>

#include "module_part.h"

namespace warpsim {

/// An access to the registers of one warp. Values move in the first call, since guards and branches
/// are decided at issue; only their time may lie ahead.
struct [[gnu::visibility("default")]] RegisterRequest : PartRequest {
  enum class Kind : uint8_t {
    /// For each instruction. The part fills `values`, and sets `result_cycle` to when the unit has
    /// them. It may return TLM_ACCEPTED, and END_REQ is then its last answer.
    kRead,
    /// The part takes `lanes` of `values`, which arrive at `cycle`. It returns TLM_COMPLETED.
    kWrite,
    /// A new warp has `count` registers, all 0. The part returns TLM_COMPLETED.
    kClear,
  };

  Kind kind{};
  /// The warp's place in the SM. It belongs to scheduler `warp_slot % schedulers`.
  uint32_t warp_slot = 0;
  /// Their numbers, and a value for each. One may be read twice.
  std::span<const uint32_t> registers{};
  std::span<LaneValues> values{};
  uint32_t lanes = 0;
  /// The first of a read is the instruction's guard, for which the stock file takes no bank.
  bool guarded = false;
  /// The read is for a tensor core, which takes in its operands while it works. The stock file
  /// takes no bank for any.
  bool streamed = false;
  /// Of kClear. Those from `banked_count` on, such as predicates, lie in no bank of the stock file.
  uint32_t count = 0;
  uint32_t banked_count = 0;
};

/// Keeps the registers of all of an SM's warps.
class [[gnu::visibility("default")]] RegisterFilePart : public ModulePart<RegisterRequest> {
 public:
  /// The numbers after `sm` are the configuration's.
  struct Setup {
    Part& part;
    const sc_core::sc_module_name& name;
    PartClock& clock;
    uint32_t sm = 0;
    uint32_t schedulers = 0;
    uint32_t partitions = 0;
    uint32_t banks = 0;
    uint32_t read_ports = 0;
    uint32_t read_window_cycles = 0;
    uint32_t operand_collectors = 0;
  };

 protected:
  explicit RegisterFilePart(const Setup& setup) : ModulePart(setup.name) {}
};

}  // namespace warpsim
