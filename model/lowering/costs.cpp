#include "lowering/costs.h"

#include <utility>

namespace warpsim {
namespace {

/// A step is a move that remembers, as its variant, the class whose cost it has.
constexpr Operation step_of(CostClass cost) { return Operation{Opcode::kMove}.with_variant(cost); }
static_assert(step_of(CostClass::kSimple).variant == Operation{Opcode::kMove}.variant);

CostClass cost_class_of(const Operation& operation) {
  switch (operation.opcode) {
    case Opcode::kMove:
      return operation.variant_as<CostClass>();
    case Opcode::kReadSpecial:
      return CostClass::kSimple;
    case Opcode::kBarrier:
    case Opcode::kBarrierArrive:
      return CostClass::kBarrier;
    default: {
      const Form* form = find_form(operation);
      return form != nullptr ? form->cost : CostClass::kBranch;
    }
  }
}

void append_steps(Node& last, CostClass cost, uint32_t count, Body& body, BasicBlock& block) {
  const uint32_t carried = body.new_register(false);
  Node step = last;
  step.operation = step_of(cost);
  step.destination_count = 0;
  step.add_destination(carried);
  step.guard = Guard::kAlways;
  for (uint32_t i = 0; i < count; ++i) {
    // Two sources at least, so that the allocator does not take it for a copy and remove it.
    if (step.source_count == 1) step.add_source(step.source_slots[0]);
    block.push_back(step);
    step.source_count = 0;
    step.add_source({carried});
  }
  if (last.source_count < kMaxSources) last.add_source({carried});
}

}  // namespace

void expand_steps(Body& body, const GpuConfig& config) {
  for (BasicBlock& block : body.blocks) {
    for (Node& node : std::exchange(block, {})) {
      if (node.operation.opcode < Opcode::kLoad && !node.is_copy()) {
        const CostClass cost = cost_class_of(node.operation);
        const uint32_t steps = config.cost(cost).steps;
        if (steps > 1) append_steps(node, cost, steps - 1, body, block);
      }
      block.push_back(node);
    }
  }
}

void bind_to_chip(Instruction& instruction, const GpuConfig& config, HostPath path) {
  const Operation& operation = instruction.operation;
  if (is_memory(operation.opcode)) {
    instruction.unit = Unit::kLoadStore;
    return;
  }
  const bool is_special = operation.opcode == Opcode::kReadSpecial;
  const Form* form = find_form(is_special ? Operation{Opcode::kMove} : operation);
  instruction.routine = form != nullptr ? form->routine(path) : nullptr;
  const OperationCost& cost = config.cost(cost_class_of(operation));
  instruction.unit = cost.unit;
  instruction.passes = static_cast<uint8_t>(cost.passes);
  instruction.latency_cycles = static_cast<uint16_t>(cost.latency_cycles);
}

}  // namespace warpsim
