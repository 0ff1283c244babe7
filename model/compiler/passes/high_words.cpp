#include "compiler/passes/high_words.h"

#include "compiler/ir/graph.h"

namespace warpsim {
namespace {

bool is_address(const Node& node, size_t slot) {
  return slot == 1 && has_address(node.operation.opcode);
}

bool is_wide_compare(const Node& node) {
  const Type type = node.operation.type;
  return node.operation.opcode == Opcode::kCompare && bits_of(type) == 64 && !is_float(type);
}

/// The register that a source merely flows into, if the node does nothing else with it.
std::optional<uint32_t> flows_into(const Node& node, size_t slot) {
  const Opcode opcode = node.operation.opcode;
  if (opcode == Opcode::kMove || (opcode == Opcode::kSelect && slot < 2))
    return node.destination_slots[0];
  if (is_wide_arithmetic(node) && is_high_source(node, slot)) return node.destination_slots[1];
  return std::nullopt;
}

/// Follows values back from the instructions that consume them.
class WordUses {
 public:
  explicit WordUses(const Body& body) : body_(body), feeders_(body.register_count() + 1) {
    for_each_source([this](const Node& node, size_t slot) {
      if (const auto into = flows_into(node, slot))
        feeders_[*into].push_back(node.source_slots[slot].index);
    });
  }

  /// By register: whether it reaches a source for which `counts(node, slot)` holds.
  template <class Predicate>
  std::vector<bool> reaching(Predicate counts) {
    const auto root = static_cast<uint32_t>(feeders_.size() - 1);
    feeders_[root] = {};
    for_each_source([&](const Node& node, size_t slot) {
      if (!flows_into(node, slot) && counts(node, slot))
        feeders_[root].push_back(node.source_slots[slot].index);
    });
    for_each_node(body_, [&](const Node& node) {
      if (node.guard != Guard::kAlways && counts(node, kMaxSources))
        feeders_[root].push_back(node.guard_register);
    });
    std::vector<bool> reached(feeders_.size());
    for (const uint32_t reg : postorder(feeders_, root)) reached[reg] = true;
    return reached;
  }

 private:
  template <class Visit>
  void for_each_source(Visit visit) const {
    for_each_node(body_, [&](const Node& node) {
      for (size_t slot = 0; slot < node.source_count; ++slot) {
        if (!node.source_slots[slot].uniform) visit(node, slot);
      }
    });
  }

  const Body& body_;
  Graph feeders_;
};

void keep_low_word(Node& node) {
  const Node whole = node;
  const Opcode opcode = whole.operation.opcode;
  node.become({opcode == Opcode::kMultiplyWide      ? Opcode::kMultiply
               : opcode == Opcode::kMultiplyAddWide ? Opcode::kMultiplyAdd
                                                    : opcode},
              {});
  for (size_t slot = 0; slot < whole.source_count; ++slot) {
    if (!is_high_source(whole, slot)) node.add_source(whole.source_slots[slot]);
  }
  node.destination_count = 1;
}

}  // namespace

bool is_wide_arithmetic(const Node& node) {
  const Type type = node.operation.type;
  switch (node.operation.opcode) {
    case Opcode::kAdd:
    case Opcode::kSubtract:
    case Opcode::kMultiply:
    case Opcode::kMultiplyAdd:
      return bits_of(type) == 64 && !is_float(type);
    case Opcode::kMultiplyWide:
    case Opcode::kMultiplyAddWide:
      return bits_of(type) == 32;
    default:
      return false;
  }
}

void drop_unused_words(Body& body) {
  const std::vector<bool> used = WordUses(body).reaching([](const Node&, size_t) { return true; });
  for_each_node(body, [&](Node& node) {
    if (!is_wide_arithmetic(node)) return;
    if (!used[node.destination_slots[1]]) {
      keep_low_word(node);
    } else if (node.operation.opcode == Opcode::kMultiplyWide && !used[node.destination_slots[0]]) {
      node.operation.opcode = Opcode::kMultiplyHigh;
      node.destination_slots[0] = node.destination_slots[--node.destination_count];
    }
  });
}

void narrow_addresses(Body& body) {
  WordUses uses(body);
  const std::vector<bool> addressing = uses.reaching(is_address);
  // The bound of a pointer, or of a size_t that indexes an array, was 32 bits wide too.
  const auto bounds_address = [&](const Node& node) {
    const auto addresses = [&](Operand high) { return !high.uniform && addressing[high.index]; };
    return is_wide_compare(node) &&
           (addresses(node.source_slots[1]) || addresses(node.source_slots[3]));
  };
  const auto serves_address = [&](const Node& node, size_t slot) {
    return is_high_source(node, slot) && (is_address(node, slot) || bounds_address(node));
  };
  const std::vector<bool> narrow = uses.reaching(serves_address);
  const std::vector<bool> needed =
      uses.reaching([&](const Node& node, size_t slot) { return !serves_address(node, slot); });
  for (uint32_t reg = kFirstVirtualRegister; reg < body.register_count(); ++reg) {
    if (narrow[reg] && !needed[reg]) body.kinds[reg] = RegisterKind::kHighWord;
  }
  for_each_node(body, [&](Node& node) {
    if (bounds_address(node)) node.cheaper = CostClass::kCompare;
  });
}

void pair_address_moves(Body& body, uint32_t first_high_word, uint32_t end_high_word) {
  const auto moves_word = [&](const Node& node, bool high) {
    const uint32_t to = node.destination_slots[0];
    return node.operation.opcode == Opcode::kMove && node.source_count == 1 && !node.cheaper &&
           (to >= first_high_word && to < end_high_word) == high;
  };
  for (BasicBlock& block : body.blocks) {
    auto kept = block.begin();
    for (const Node& node : block) {
      Node* low = kept == block.begin() ? nullptr : &kept[-1];
      if (low == nullptr || !moves_word(*low, false) || !moves_word(node, true) ||
          low->guard != Guard::kAlways || node.guard != Guard::kAlways ||
          node.reads(low->destination_slots[0])) {
        *kept++ = node;
        continue;
      }
      low->become({Opcode::kMove, Type::kU64}, {low->source_slots[0], node.source_slots[0]});
      low->add_destination(node.destination_slots[0]);
    }
    block.erase(kept, block.end());
  }
}

}  // namespace warpsim
