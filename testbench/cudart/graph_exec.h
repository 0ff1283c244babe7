#pragma once

#include <unordered_map>

#include "cudart/graph.h"

/// A graph that can be launched. It is a copy, and keeps its shape.
struct CUgraphExec_st {
  /// Throws ApiError if the graph, or a child of it, has a cycle.
  CUgraphExec_st(const CUgraph_st& original, unsigned long long flags);
  ~CUgraphExec_st();
  CUgraphExec_st(const CUgraphExec_st&) = delete;
  CUgraphExec_st& operator=(const CUgraphExec_st&) = delete;

  /// Its copy of a node of the original. Throws ApiError if it has none.
  CUgraphNode_st& twin_of(const CUgraphNode_st& original);
  /// Gives a node of its own another action. Throws ApiError unless that may replace the old one.
  static void replace(CUgraphNode_st& twin, warpsim::cudart::Action action);
  /// Takes the actions of a graph of the same shape, or else changes nothing.
  static cudaGraphExecUpdateResultInfo update(CUgraph_st& own, CUgraph_st& other);

  std::shared_ptr<CUgraph_st> graph;
  unsigned long long flags;
  /// The end of its latest launch, which the next waits for.
  warpsim::CommandPtr last;

 private:
  void take_in(CUgraph_st& part);

  /// By the id of the original.
  std::unordered_map<uint64_t, cudaGraphNode_t> twins_;
  std::vector<std::shared_ptr<CUuserObject_st>> user_objects_;
};
