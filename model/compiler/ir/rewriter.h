#pragma once

#include <deque>
#include <functional>
#include "compiler/ir/body.h"
#include "compiler/ir/graph.h"
#include "compiler/ir/uniform_pool.h"

namespace warpsim {

/// Walks a body, definitions before their uses, and lets a pass replace each node with others. On
/// the way it knows what made the value in a register, wherever that is certain.
class Rewriter {
 public:
  Rewriter(Body& body, UniformPool& uniforms);

  /// `visit` may change the node, and may emit others in front of it.
  void run(const std::function<void(Node&)>& visit);

  /// The unguarded node that made the operand's value, if its own sources still hold what they did.
  /// Null otherwise. Valid for the whole run.
  [[nodiscard]] const Node* maker_of(Operand operand) const;
  /// Whether that node is in the block being visited.
  [[nodiscard]] bool made_here(Operand operand) const;
  /// Whether the operand has one value wherever it is used.
  [[nodiscard]] bool is_fixed(Operand operand) const {
    return operand.uniform || registers_[operand.index].fixed;
  }
  /// Differs between any two values that a register has held. Only for comparing within a block.
  [[nodiscard]] uint32_t version_of(Operand operand) const;

  /// Emits an operation with a new register for each word of its result, and returns that node.
  const Node& emit(const Operation& operation, std::initializer_list<Operand> sources,
                   uint32_t words = 1);

  [[nodiscard]] uint32_t block() const { return block_; }
  Operand literal(uint32_t value) { return uniforms_.literal(value); }
  [[nodiscard]] std::optional<uint32_t> known(Operand operand) const {
    return uniforms_.literal_value(operand);
  }

 private:
  struct Register {
    /// Written once, on every path to its uses.
    bool fixed = false;
    /// The number of its last write, from 1, and the node that it was.
    uint32_t write = 0;
    const Node* writer = nullptr;
  };
  /// A node that waits to go in front of another.
  struct Emitted {
    Node node;
    uint32_t block = 0;
    const Node* before = nullptr;
  };

  void find_fixed_registers(const Dominance& dominance);
  void note_writes(const Node& node);
  void insert_emitted();

  Body& body_;
  UniformPool& uniforms_;
  std::vector<Register> registers_;
  /// The blocks that can be reached, each after those that dominate it.
  std::vector<uint32_t> order_;
  /// No node moves until the run ends.
  std::deque<Emitted> emitted_;
  uint32_t writes_ = 0;
  const Node* visited_ = nullptr;
  uint32_t block_ = 0;
  uint32_t writes_before_block_ = 0;
};

inline Operand result_of(const Node& node, size_t word = 0) {
  return {node.destination_slots[word]};
}

}  // namespace warpsim
