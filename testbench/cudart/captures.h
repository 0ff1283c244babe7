#pragma once

#include <thread>

#include "cudart/graph.h"

namespace warpsim::cudart {

/// Streams whose work becomes the nodes of a graph.
struct Capture {
  /// `own_graph` is null if the graph is the program's already.
  CUgraph_st* graph = nullptr;
  std::shared_ptr<CUgraph_st> own_graph;
  cudaStreamCaptureMode mode{};
  unsigned long long id = 0;
  unsigned long long origin_stream = 0;
  std::thread::id thread = std::this_thread::get_id();
  /// By the id of each of its streams, what the next node depends on.
  std::map<unsigned long long, std::vector<cudaGraphNode_t>> last_nodes{};
  /// What the program is shown of the edges from those. All are zero.
  std::vector<cudaGraphEdgeData> plain_edges{};
  /// One of the streams blocks the legacy stream.
  bool blocks = false;
  bool spoilt = false;

  [[noreturn]] void spoil(cudaError_t error) {
    spoilt = true;
    throw ApiError{error};
  }
  void require_unspoilt() const { require(!spoilt, cudaErrorStreamCaptureInvalidated); }
  void add(const CUstream_st& stream, Action action);
  void add_dependencies(const CUstream_st& stream, std::span<const cudaGraphNode_t> nodes);
  /// Whether all other streams lead to the first.
  [[nodiscard]] bool is_joined() const;
};

/// Those in progress, and the calls that they forbid. Each of those spoils them.
class Captures {
 public:
  void begin(CUstream_st& stream, Capture capture);
  static void join(const std::shared_ptr<Capture>& capture, CUstream_st& stream);
  void end(const std::shared_ptr<Capture>& capture) { std::erase(active_, capture); }

  [[nodiscard]] bool blocks_legacy_stream() const;
  [[nodiscard]] bool builds(const CUgraph_st& graph) const;
  /// For a node that is about to be destroyed.
  void forget(cudaGraphNode_t node);

  void forbid_legacy_stream();
  void forbid_waiting_for_device();
  /// One that may wait or allocate behind a capture's back, as far as the modes mind.
  void forbid_unsafe_call();
  static cudaStreamCaptureMode& thread_mode();

 private:
  template <class Minds>
  void forbid(cudaError_t error, Minds minds);

  std::vector<std::shared_ptr<Capture>> active_;
  unsigned long long begun_ = 0;
};

}  // namespace warpsim::cudart
