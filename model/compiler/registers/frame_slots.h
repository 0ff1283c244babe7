#pragma once

#include <map>
#include "compiler/ir/body.h"
#include "compiler/ir/uniform_pool.h"

namespace warpsim {

/// Makes loads and stores of registers that have a slot in the frame.
class FrameSlots {
 public:
  FrameSlots(Body& body, UniformPool& uniforms) : body_(body), zero_(uniforms.literal(0)) {}

  /// Moves the register `via` to or from the slot of `owner`, on behalf of `user`.
  Node transfer(Opcode opcode, uint32_t via, uint32_t owner, const Node& user) {
    if (!offsets_.contains(owner)) offsets_[owner] = body_.grow_frame(kWordBytes, kWordBytes);
    Node node = node_beside(user, {opcode}, {body_.frame_base, zero_});
    node.access = {Space::kLocal};
    node.access.offset = static_cast<int32_t>(offsets_[owner]);
    opcode == Opcode::kLoad ? node.add_destination(via) : node.add_source({via});
    return node;
  }

 private:
  Body& body_;
  Operand zero_;
  std::map<uint32_t, uint32_t> offsets_;
};

}  // namespace warpsim
