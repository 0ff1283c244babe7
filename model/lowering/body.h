#pragma once

#include <cstdint>
#include <vector>

#include "isa/program.h"

// One function between translation and linking: machine instructions on virtual registers, in basic
// blocks. A branch's `target` and `rejoin` are block numbers; a call's `target` is a body's number.
namespace warpsim {

/// Virtual registers with a fixed role. Neither takes part in liveness.
inline constexpr uint32_t kStackPointer = 0;
inline constexpr uint32_t kSink = 1;
inline constexpr uint32_t kFirstVirtualRegister = 2;

struct Node : Instruction {
  /// Its offset counts from the end of the frame, where a callee's parameters lie.
  bool past_frame = false;
  /// Its destinations hold nothing before it, so they start to live here even under a guard.
  bool fresh = false;

  [[nodiscard]] bool overwrites() const { return fresh || guard == Guard::kAlways; }
  [[nodiscard]] bool is_copy() const {
    return operation.opcode == Opcode::kMove && source_count == 1 && !source_slots[0].uniform &&
           guard == Guard::kAlways;
  }
  void add_source(Operand source) { source_slots.at(source_count++) = source; }
  void add_destination(uint32_t reg) { destination_slots.at(destination_count++) = reg; }
};

/// Only the last node may branch. Control otherwise falls through to the next block.
using BasicBlock = std::vector<Node>;

struct Body {
  std::vector<BasicBlock> blocks;
  /// By virtual register.
  std::vector<bool> is_predicate = std::vector<bool>(kFirstVirtualRegister);
  /// The local address of the frame: the stack pointer, or 0 in a kernel.
  Operand frame_base;
  uint32_t frame_bytes = 0;

  uint32_t new_register(bool predicate) {
    is_predicate.push_back(predicate);
    return register_count() - 1;
  }
  [[nodiscard]] uint32_t register_count() const {
    return static_cast<uint32_t>(is_predicate.size());
  }

  /// Returns the offset of new room in the frame.
  uint32_t grow_frame(uint32_t bytes, uint32_t alignment) {
    frame_bytes = round_up(frame_bytes, alignment) + bytes;
    return frame_bytes - bytes;
  }
};

}  // namespace warpsim
