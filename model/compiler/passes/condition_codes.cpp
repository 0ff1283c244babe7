#include "compiler/passes/condition_codes.h"

namespace warpsim {
namespace {

/// Predicates are few, so one is not set much earlier than the program asked.
constexpr size_t kTestReach = 8;

bool tests_for_zero(const Node& node, const UniformPool& uniforms) {
  const Operation& operation = node.operation;
  return operation.opcode == Opcode::kCompare && node.guard == Guard::kAlways &&
         (operation.type == Type::kU32 || operation.type == Type::kS32) &&
         (operation.variant == kEqual || operation.variant == (kLess | kGreater)) &&
         !node.source_slots[0].uniform && uniforms.literal_value(node.source_slots[1]) == 0U;
}

bool hand_to_maker(const Node& test, BasicBlock& before) {
  const uint32_t predicate = test.destination_slots[0];
  for (size_t i = before.size(); i-- > 0 && before.size() - i <= kTestReach;) {
    Node& node = before[i];
    if (node.reads(predicate) || node.writes(predicate)) return false;
    if (!node.writes(test.source_slots[0].index)) continue;
    Operation testing = node.operation.with_variant(test.operation.variant);
    testing.modifiers |= kTestsResult;
    if (node.destination_count != 1 || node.guard != Guard::kAlways ||
        find_form(testing) == nullptr)
      return false;
    node.operation = testing;
    node.add_destination(predicate);
    return true;
  }
  return false;
}

}  // namespace

void use_condition_codes(Body& body, const UniformPool& uniforms) {
  for (BasicBlock& block : body.blocks) {
    for (const Node& node : take_nodes(block)) {
      if (!tests_for_zero(node, uniforms) || !hand_to_maker(node, block)) block.push_back(node);
    }
  }
}

}  // namespace warpsim
