#include <utility>

#include "cudart/runtime.h"

namespace warpsim::cudart {
namespace {

bool is_mode(cudaStreamCaptureMode mode) {
  return mode >= cudaStreamCaptureModeGlobal && mode <= cudaStreamCaptureModeRelaxed;
}

void begin_capture(Runtime& runtime, cudaStream_t handle, Capture capture,
                   std::span<const cudaGraphNode_t> after) {
  CUstream_st& stream = runtime.stream_of(handle);
  require(is_mode(capture.mode));
  require(!stream.is_legacy(), cudaErrorStreamCaptureUnsupported);
  require(stream.capture.expired(), cudaErrorIllegalState);
  capture.add_dependencies(stream, after);
  runtime.context.captures.begin(stream, std::move(capture));
}

std::shared_ptr<Capture> capture_of(const CUstream_st& stream) {
  std::shared_ptr<Capture> capture = stream.capture.lock();
  require(capture != nullptr, cudaErrorIllegalState);
  return capture;
}

}  // namespace

extern "C" {

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return device_call([&](Runtime& runtime) {
    const auto graph = std::make_shared<CUgraph_st>(runtime.graph_book);
    begin_capture(runtime, stream, {graph.get(), graph, mode}, {});
  });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t* after,
                                          const cudaGraphEdgeData* /*data*/, size_t count,
                                          cudaStreamCaptureMode mode) {
  return device_call([&](Runtime& runtime) {
    require(after != nullptr || count == 0);
    begin_capture(runtime, stream, {&runtime.context.graphs[graph], nullptr, mode}, {after, count});
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return device_call([&](Runtime& runtime) {
    const CUstream_st& named = runtime.stream_of(stream);
    give_if_wanted(graph, nullptr);
    const std::shared_ptr<Capture> capture = capture_of(named);
    if (capture->origin_stream != named.id) capture->spoil(cudaErrorStreamCaptureUnmatched);
    runtime.context.captures.end(capture);
    require(capture->mode == cudaStreamCaptureModeRelaxed ||
                capture->thread == std::this_thread::get_id(),
            cudaErrorStreamCaptureWrongThread);
    capture->require_unspoilt();
    require(capture->is_joined(), cudaErrorStreamCaptureUnjoined);
    if (capture->own_graph) runtime.context.graphs.add(capture->own_graph);
    give_if_wanted(graph, capture->graph);
  });
}

cudaError_t cudaStreamGetCaptureInfo_v3(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                        unsigned long long* id, cudaGraph_t* graph,
                                        const cudaGraphNode_t** last,
                                        const cudaGraphEdgeData** data, size_t* count) {
  return device_call([&](Runtime& runtime) {
    const CUstream_st& named = runtime.stream_of(stream);
    require(!named.is_legacy() || !runtime.context.captures.blocks_legacy_stream(),
            cudaErrorStreamCaptureImplicit);
    const std::shared_ptr<Capture> capture = named.capture.lock();
    give(status, !capture          ? cudaStreamCaptureStatusNone
                 : capture->spoilt ? cudaStreamCaptureStatusInvalidated
                                   : cudaStreamCaptureStatusActive);
    if (*status != cudaStreamCaptureStatusActive) return;
    const std::vector<cudaGraphNode_t>& nodes = capture->last_nodes[named.id];
    capture->plain_edges.resize(std::max(capture->plain_edges.size(), nodes.size()));
    give_if_wanted(id, capture->id);
    give_if_wanted(graph, capture->graph);
    give_if_wanted(last, nodes.data());
    give_if_wanted(data, capture->plain_edges.data());
    give_if_wanted(count, nodes.size());
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return cudaStreamGetCaptureInfo_v3(stream, status, nullptr, nullptr, nullptr, nullptr, nullptr);
}

cudaError_t cudaStreamUpdateCaptureDependencies_v2(cudaStream_t stream, cudaGraphNode_t* nodes,
                                                   const cudaGraphEdgeData* /*data*/, size_t count,
                                                   unsigned flags) {
  return device_call([&](Runtime& runtime) {
    require(flags <= cudaStreamSetCaptureDependencies && (nodes != nullptr || count == 0));
    const CUstream_st& named = runtime.stream_of(stream);
    const std::shared_ptr<Capture> capture = capture_of(named);
    capture->require_unspoilt();
    // They may be the very list that cudaStreamGetCaptureInfo gave.
    const std::vector<cudaGraphNode_t> wanted(nodes, nodes + count);
    capture->graph->check_nodes(wanted);
    if (flags == cudaStreamSetCaptureDependencies) capture->last_nodes[named.id].clear();
    capture->add_dependencies(named, wanted);
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return host_call([&](Runtime& /*runtime*/) {
    require(mode != nullptr);
    std::swap(*mode, Captures::thread_mode());
  });
}
}

}  // namespace warpsim::cudart
