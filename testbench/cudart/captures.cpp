#include "cudart/captures.h"

#include <algorithm>

namespace warpsim::cudart {

void Capture::add(const CUstream_st& stream, Action action) {
  require_unspoilt();
  std::vector<cudaGraphNode_t>& last = last_nodes[stream.id];
  last = {&graph->add(std::move(action), last)};
}

void Capture::add_dependencies(const CUstream_st& stream, std::span<const cudaGraphNode_t> nodes) {
  graph->check_nodes(nodes);
  std::vector<cudaGraphNode_t>& last = last_nodes[stream.id];
  for (cudaGraphNode_t node : nodes) {
    if (std::ranges::find(last, node) == last.end()) last.push_back(node);
  }
}

bool Capture::is_joined() const {
  const std::unordered_set<cudaGraphNode_t> joined =
      CUgraph_st::ancestry(last_nodes.at(origin_stream));
  return std::ranges::all_of(last_nodes, [&joined](const auto& entry) {
    return std::ranges::all_of(entry.second,
                               [&joined](cudaGraphNode_t node) { return joined.contains(node); });
  });
}

void Captures::begin(CUstream_st& stream, Capture capture) {
  capture.id = ++begun_;
  capture.origin_stream = stream.id;
  join(active_.emplace_back(std::make_shared<Capture>(std::move(capture))), stream);
}

void Captures::join(const std::shared_ptr<Capture>& capture, CUstream_st& stream) {
  stream.capture = capture;
  capture->last_nodes.try_emplace(stream.id);
  capture->blocks |= stream.blocks();
}

bool Captures::blocks_legacy_stream() const {
  return std::ranges::any_of(active_, [](const auto& capture) { return capture->blocks; });
}

bool Captures::builds(const CUgraph_st& graph) const {
  return std::ranges::any_of(active_,
                             [&graph](const auto& capture) { return capture->graph == &graph; });
}

void Captures::forget(cudaGraphNode_t node) {
  for (const auto& capture : active_) {
    for (auto& entry : capture->last_nodes) std::erase(entry.second, node);
  }
}

template <class Minds>
void Captures::forbid(cudaError_t error, Minds minds) {
  bool forbidden = false;
  for (const auto& capture : active_) {
    if (minds(*capture)) forbidden = capture->spoilt = true;
  }
  require(!forbidden, error);
}

void Captures::forbid_legacy_stream() {
  forbid(cudaErrorStreamCaptureImplicit, [](const Capture& capture) { return capture.blocks; });
}

void Captures::forbid_waiting_for_device() {
  forbid(cudaErrorStreamCaptureUnsupported, [](const Capture& /*capture*/) { return true; });
}

void Captures::forbid_unsafe_call() {
  const cudaStreamCaptureMode own = thread_mode();
  forbid(cudaErrorStreamCaptureUnsupported, [own](const Capture& capture) {
    if (own == cudaStreamCaptureModeRelaxed || capture.mode == cudaStreamCaptureModeRelaxed)
      return false;
    return capture.thread == std::this_thread::get_id() ||
           (own == cudaStreamCaptureModeGlobal && capture.mode == cudaStreamCaptureModeGlobal);
  });
}

cudaStreamCaptureMode& Captures::thread_mode() {
  thread_local cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  return mode;
}

}  // namespace warpsim::cudart
