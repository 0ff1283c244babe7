#include "compiler/passes/shared_loads.h"

#include <map>
#include <utility>

namespace warpsim {
namespace {

constexpr uint32_t kWidestLoadBytes = 16;
constexpr uint32_t kAllZeros = 32;

/// By register: how many low bits are zero in every value that it is given.
class LowZeros {
 public:
  LowZeros(const Body& body, const UniformPool& uniforms)
      : uniforms_(uniforms), zeros_(body.register_count(), kAllZeros) {
    zeros_[kStackPointer] = 0;
    // Counts only fall, so this ends.
    for (bool changed = true; std::exchange(changed, false);) {
      for_each_node(body, [&](const Node& node) {
        const uint32_t zeros = of_result(node);
        for (const uint32_t reg : node.destinations()) {
          changed = changed || zeros < zeros_[reg];
          zeros_[reg] = std::min(zeros_[reg], zeros);
        }
      });
    }
  }

  [[nodiscard]] uint32_t of(Operand operand) const {
    return operand.uniform ? lowest(uniforms_.literal_value(operand).value_or(1))
                           : zeros_[operand.index];
  }

 private:
  [[nodiscard]] uint32_t of_result(const Node& node) const {
    const Operation& operation = node.operation;
    if ((operation.type != Type::kU32 && operation.type != Type::kS32) || operation.modifiers != 0)
      return 0;
    const auto source = [&](size_t slot) { return of(node.source_slots[slot]); };
    switch (operation.opcode) {
      case Opcode::kMove:
        return source(0);
      case Opcode::kAdd:
      case Opcode::kSubtract:
      case Opcode::kOr:
      case Opcode::kXor:
      case Opcode::kSelect:
        return std::min(source(0), source(1));
      case Opcode::kAnd:
        return std::max(source(0), source(1));
      case Opcode::kMultiply:
        return source(0) + source(1);
      case Opcode::kMultiplyAdd:
        return std::min(source(0) + source(1), source(2));
      case Opcode::kShiftLeft:
        return source(0) +
               std::min(uniforms_.literal_value(node.source_slots[1]).value_or(0), kAllZeros);
      default:
        return 0;
    }
  }

  const UniformPool& uniforms_;
  std::vector<uint32_t> zeros_;
};

bool is_plain_shared_load(const Node& node) {
  const MemoryAccess& access = node.access;
  return node.operation.opcode == Opcode::kLoad && access.space == Space::kShared &&
         node.guard == Guard::kAlways && !access.coherent && access.element_bytes == kWordBytes &&
         access.bytes() < kWidestLoadBytes;
}

/// Whether a later load of shared memory cannot move in front of the node.
bool stops_loads(const Node& node) {
  const Space space = node.access.space;
  const Opcode opcode = node.operation.opcode;

  return keeps_its_place(node) || (node.touches_memory() && node.access.coherent) ||
         (writes_memory(opcode) &&
          (space == Space::kShared || space == Space::kGeneric || space == Space::kCluster));
}

class LoadMerger {
 public:
  LoadMerger(Body& body, const UniformPool& uniforms)
      : body_(body), uniforms_(uniforms), zeros_(body, uniforms) {}

  void merge_in(BasicBlock& block) {
    replacements_.clear();
    for (size_t position = 0; position < block.size(); ++position) {
      const Node& node = block[position];
      if (stops_loads(node)) close_all(block);
      if (is_plain_shared_load(node)) note(node, position);
      for (const uint32_t reg : node.destinations()) {
        if (auto run = runs_.extract(reg)) close(run.mapped(), block);
      }
    }
    close_all(block);
    if (replacements_.empty()) return;
    const BasicBlock before = take_nodes(block);
    for (size_t position = 0; position < before.size(); ++position) {
      const auto found = replacements_.find(position);
      if (found == replacements_.end()) {
        block.push_back(before[position]);
      } else {
        block.insert(block.end(), found->second.begin(), found->second.end());
      }
    }
  }

 private:
  /// The loads from one value of an address register: their positions, by offset.
  using Run = std::map<uint32_t, size_t>;

  void note(const Node& load, size_t position) {
    const Operand base = load.source_slots[0];
    const std::optional<uint32_t> literal = uniforms_.literal_value(base);
    if (base.uniform && !literal) return;
    // Fixed addresses make one run, under a name that no address register has.
    runs_[base.uniform ? kSink : base.index].emplace(
        literal.value_or(0) + static_cast<uint32_t>(load.access.offset), position);
  }

  void close_all(const BasicBlock& block) {
    for (const auto& run : std::exchange(runs_, {})) close(run.second, block);
  }

  void close(const Run& run, const BasicBlock& block) {
    const Operand base = block[run.begin()->second].source_slots[0];
    const uint32_t zeros = base.uniform ? kAllZeros : zeros_.of(base);
    for (auto first = run.begin(); first != run.end();) {
      auto end = first;
      for (uint32_t bytes = kWidestLoadBytes; bytes > kWordBytes && end == first; bytes /= 2) {
        if (zeros >= lowest(bytes) && first->first % bytes == 0)
          end = cover(first, run, bytes, block);
      }
      if (std::distance(first, end) > 1) merge(first, end, block);
      first = end == first ? std::next(first) : end;
    }
  }

  /// The end of the loads from `first` on that read exactly `bytes`; `first` if they do not.
  static Run::const_iterator cover(Run::const_iterator first, const Run& run, uint32_t bytes,
                                   const BasicBlock& block) {
    uint32_t covered = 0;
    auto end = first;
    for (; end != run.end() && covered < bytes && end->first == first->first + covered; ++end)
      covered += block[end->second].access.bytes();
    return covered == bytes ? end : first;
  }

  /// The wide load goes where the earliest stood, and each becomes moves from its results.
  void merge(Run::const_iterator first, Run::const_iterator end, const BasicBlock& block) {
    Node wide = block[first->second];
    wide.destination_count = 0;
    size_t earliest = first->second;
    for (auto load = first; load != end; ++load) {
      earliest = std::min(earliest, load->second);
      const Node& narrow = block[load->second];
      for (const uint32_t reg : narrow.destinations()) {
        wide.add_destination(body_.new_register());
        Node move = node_beside(narrow, {Opcode::kMove}, {Operand{wide.destinations().back()}});
        move.add_destination(reg);
        replacements_[load->second].push_back(move);
      }
    }
    wide.access.elements = wide.destination_count;
    replacements_[earliest].insert(replacements_[earliest].begin(), wide);
  }

  Body& body_;
  const UniformPool& uniforms_;
  LowZeros zeros_;
  /// By address register.
  std::map<uint32_t, Run> runs_;
  /// By position in the block.
  std::map<size_t, BasicBlock> replacements_;
};

}  // namespace

void merge_shared_loads(Body& body, const UniformPool& uniforms) {
  LoadMerger merger(body, uniforms);
  for (BasicBlock& block : body.blocks) merger.merge_in(block);
}

}  // namespace warpsim
