#include "compiler/ir/rewriter.h"

#include "compiler/ir/flow_graph.h"
#include "compiler/ir/liveness.h"

namespace warpsim {

Rewriter::Rewriter(Body& body, UniformPool& uniforms)
    : body_(body), uniforms_(uniforms), registers_(body.register_count()) {
  const Graph graph = forward_graph(body);
  order_ = postorder(graph, 0);
  std::reverse(order_.begin(), order_.end());
  std::erase(order_, body.blocks.size());
  find_fixed_registers(Dominance(graph, 0));
}

void Rewriter::find_fixed_registers(const Dominance& dominance) {
  const std::vector<uint32_t> writes = count_writes(body_);
  for (uint32_t reg = kFirstVirtualRegister; reg < body_.register_count(); ++reg)
    registers_[reg].fixed = writes[reg] == 1;
  // By register: the block that writes it, once that write has been passed.
  std::vector<uint32_t> homes(body_.register_count(), kNoNode);
  for (const uint32_t block : order_) {
    for (const Node& node : body_.blocks[block]) {
      for_each_read(node, [&](uint32_t reg) {
        if (homes[reg] == kNoNode || !dominance.dominates(homes[reg], block))
          registers_[reg].fixed = false;
      });
      if (!node.overwrites()) continue;
      for (const uint32_t reg : node.destinations()) homes[reg] = block;
    }
  }
  registers_[kStackPointer].fixed = true;
}

void Rewriter::run(const std::function<void(Node&)>& visit) {
  for (const uint32_t block : order_) {
    block_ = block;
    writes_before_block_ = writes_;
    for (Node& node : body_.blocks[block_]) {
      visited_ = &node;
      visit(node);
      note_writes(node);
    }
  }
  insert_emitted();
}

void Rewriter::note_writes(const Node& node) {
  ++writes_;
  for (const uint32_t reg : node.destinations())
    registers_[reg] = {registers_[reg].fixed, writes_, &node};
}

void Rewriter::insert_emitted() {
  while (!emitted_.empty()) {
    BasicBlock& block = body_.blocks[emitted_.front().block];
    BasicBlock merged;
    for (const Node& node : block) {
      for (; !emitted_.empty() && emitted_.front().before == &node; emitted_.pop_front())
        merged.push_back(emitted_.front().node);
      merged.push_back(node);
    }
    block = std::move(merged);
  }
}

const Node* Rewriter::maker_of(Operand operand) const {
  if (operand.uniform) return nullptr;
  const Register& made = registers_[operand.index];
  const bool here = made_here(operand);
  if (made.writer == nullptr || !(made.fixed || here)) return nullptr;
  bool intact = made.writer->guard == Guard::kAlways;
  for_each_read(*made.writer, [&](uint32_t reg) {
    intact = intact && (registers_[reg].fixed || (here && registers_[reg].write < made.write));
  });
  return intact ? made.writer : nullptr;
}

bool Rewriter::made_here(Operand operand) const {
  return !operand.uniform && registers_[operand.index].write > writes_before_block_;
}

uint32_t Rewriter::version_of(Operand operand) const {
  return operand.uniform ? 0 : registers_[operand.index].write;
}

const Node& Rewriter::emit(const Operation& operation, std::initializer_list<Operand> sources,
                           uint32_t words) {
  Node& node =
      emitted_.emplace_back(Emitted{node_beside(*visited_, operation, sources), block_, visited_})
          .node;
  for (uint32_t i = 0; i < words; ++i) {
    node.add_destination(body_.new_register());
    registers_.push_back({true});
  }
  note_writes(node);
  return node;
}

}  // namespace warpsim
