#include "compiler/ir/dependencies.h"

#include <unordered_map>

namespace warpsim {
namespace {

bool is_write(const Node& node) { return writes_memory(node.operation.opcode); }

/// Shared accesses are never told apart by address: a thread may be reading its neighbour's word.
bool may_overlap(const Node& a, const Node& b) {
  const auto read_only = [](const Node& node) {
    return node.access.read_only || node.operation.opcode == Opcode::kTexture;
  };
  if (read_only(a) || read_only(b)) return false;
  if (a.operation.opcode == Opcode::kCopyAsync || b.operation.opcode == Opcode::kCopyAsync)
    return true;
  const auto space_of = [](const Node& node) {
    return node.access.space == Space::kCluster ? Space::kShared : node.access.space;
  };
  const Space first = space_of(a);
  const Space second = space_of(b);
  if (first != second) return first == Space::kGeneric || second == Space::kGeneric;
  if (first != Space::kGlobal || a.base != b.base) return true;
  const int64_t distance = int64_t{b.base_offset} - a.base_offset;
  return distance < a.access.bytes() && -distance < b.access.bytes();
}

bool must_keep_order(const Node& a, const Node& b) {
  const auto orders = [](const Node& node) {
    return node.access.coherent && !node.access.unordered;
  };
  if (orders(a) || orders(b) || (is_write(a) && is_write(b))) return true;
  return (is_write(a) || is_write(b)) && may_overlap(a, b);
}

}  // namespace

bool is_long_load(const Node& node) {
  const Space space = node.access.space;
  return is_memory(node.operation.opcode) && node.destination_count != 0 &&
         (space == Space::kGlobal || space == Space::kGeneric || space == Space::kLocal ||
          space == Space::kCluster);
}

Graph dependencies_of(std::span<const Node> nodes) {
  struct Uses {
    uint32_t writer = kNoNode;
    ShortList readers;
  };
  std::unordered_map<uint32_t, Uses> registers;
  std::vector<uint32_t> accesses;
  Graph followers(nodes.size());
  for (uint32_t i = 0; i < nodes.size(); ++i) {
    const auto follow = [&](uint32_t earlier) {
      if (earlier != kNoNode && earlier != i) followers[earlier].push_back(i);
    };
    for_each_read(nodes[i], [&](uint32_t reg) {
      follow(registers[reg].writer);
      registers[reg].readers.push_back(i);
    });
    for (const uint32_t reg : nodes[i].destinations()) {
      if (reg == kSink) continue;
      Uses& uses = registers[reg];
      follow(uses.writer);
      for (const uint32_t reader : uses.readers) follow(reader);
      uses = {i, {}};
    }
    if (!nodes[i].touches_memory()) continue;
    for (const uint32_t earlier : accesses) {
      if (must_keep_order(nodes[earlier], nodes[i])) follow(earlier);
    }
    accesses.push_back(i);
  }
  return followers;
}

}  // namespace warpsim
