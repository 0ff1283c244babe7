#include "compiler/passes/atomics.h"

#include "compiler/ir/variance.h"
#include "compiler/passes/costs.h"
#include "execution/memory_access.h"

namespace warpsim {
namespace {

/// Find the active lanes, elect one of them, and sum their operands.
constexpr std::array kMergingSteps{CostClass::kUniform, CostClass::kUniform, CostClass::kCompare,
                                   CostClass::kShuffle};

bool needs_loop(const Operation& operation) {
  const auto combine = operation.variant_as<Combine>();
  return (is_float(operation.type) || bits_of(operation.type) == 64) &&
         combine < Combine::kExchange;
}

}  // namespace

void choose_atomic_methods(Body& body, const GpuConfig& config, const UniformPool& uniforms) {
  if (!contains(body, Opcode::kAtomic)) return;
  const std::vector<bool> varies = varying_registers(body);
  const auto is_common = [&](Operand operand) { return operand.uniform || !varies[operand.index]; };
  for (BasicBlock& block : body.blocks) {
    for (Node& node : take_nodes(block)) {
      const Operation& operation = node.operation;
      const bool shared = node.access.space == Space::kShared;
      const bool atomic = operation.opcode == Opcode::kAtomic;
      const bool sums = atomic && config.compiler.merged_atomics && !is_float(operation.type) &&
                        operation.variant_as<Combine>() == Combine::kAdd;
      if (atomic && shared && config.shared.atomic_loop_cycles != 0 && needs_loop(operation)) {
        node.access.atomic_method = AtomicMethod::kLoop;
      } else if (sums && shared && node.destination_count == 0 &&
                 uniforms.literal_value(node.source_slots[kFirstDataSource]) == 1U) {
        // Shared memory itself can count the lanes on a word.
        node.access.atomic_method = AtomicMethod::kMerged;
      } else if (sums && is_common(node.source_slots[0]) && is_common(node.source_slots[1])) {
        node.access.atomic_method = AtomicMethod::kMerged;
        for (const CostClass cost : kMergingSteps) block.push_back(lone_step(node, cost, config));
      }
      block.push_back(node);
    }
  }
}

}  // namespace warpsim
