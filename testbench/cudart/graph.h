#pragma once

#include <list>
#include <span>
#include <unordered_set>

#include "cudart/action.h"

namespace warpsim::cudart {

/// Every graph and node that exists, by which the program's handles are checked.
struct GraphBook {
  std::unordered_set<const CUgraph_st*> graphs;
  std::unordered_set<const CUgraphNode_st*> nodes;
  uint64_t last_id = 0;

  // These throw ApiError.
  CUgraph_st& operator[](cudaGraph_t graph) const;
  CUgraphNode_st& operator[](cudaGraphNode_t node) const;
};

}  // namespace warpsim::cudart

/// Something of the program's, which is destroyed when nothing refers to it any more.
struct CUuserObject_st {
  uint64_t program_references = 0;
  /// Launches that had it.
  std::vector<warpsim::CommandPtr> uses{};
};

struct CUgraphNode_st {
  CUgraph_st* graph = nullptr;
  uint64_t id = 0;
  /// Of the node that it is a copy of, or 0.
  uint64_t original_id = 0;
  warpsim::cudart::Action action;
  std::vector<cudaGraphNode_t> dependencies{};
  std::vector<cudaGraphNode_t> dependents{};
  bool enabled = true;
  /// What the program is given for a kernel's arguments.
  std::vector<void*> arguments{};

  [[nodiscard]] cudaGraphNodeType type() const;
};

struct CUgraph_st {
  /// `book` must outlive it.
  explicit CUgraph_st(warpsim::cudart::GraphBook& book);
  ~CUgraph_st();
  CUgraph_st(const CUgraph_st&) = delete;
  CUgraph_st& operator=(const CUgraph_st&) = delete;

  /// With copies of its children.
  [[nodiscard]] std::shared_ptr<CUgraph_st> copy() const;
  /// Throws ApiError unless each is a node of its own, and none comes twice.
  void check_nodes(std::span<const cudaGraphNode_t> others) const;
  CUgraphNode_st& add(warpsim::cudart::Action action, std::span<const cudaGraphNode_t> after);
  void remove(CUgraphNode_st& node);
  static void link(CUgraphNode_st& from, CUgraphNode_st& to);
  static void unlink(CUgraphNode_st& from, CUgraphNode_st& to);

  /// Each after its dependencies. Nodes that a cycle leads to are missing.
  [[nodiscard]] std::vector<cudaGraphNode_t> in_order();
  /// Those, and all that they depend on.
  [[nodiscard]] static std::unordered_set<cudaGraphNode_t> ancestry(
      std::vector<cudaGraphNode_t> last);
  /// CUDA restricts a graph that has.
  [[nodiscard]] bool has_memory_nodes() const;

  std::list<CUgraphNode_st> nodes;
  /// With how many references it holds to each.
  std::map<std::shared_ptr<CUuserObject_st>, uint64_t> user_objects;
  /// Lives as long as its latest executable graph.
  std::weak_ptr<CUgraph_st> instantiated;

 private:
  warpsim::cudart::GraphBook& book_;
};
