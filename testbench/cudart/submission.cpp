#include "cudart/submission.h"

#include <algorithm>
#include <unordered_map>

#include "cudart/copy.h"
#include "cudart/library_work.h"
#include "cudart/stream_memory.h"

namespace warpsim::cudart {
namespace {

/// Makes the commands of one call.
class Submitter {
 public:
  /// The call takes the host `host_cycles`.
  Submitter(Runtime& runtime, const CUstream_st& stream, Cycle host_cycles,
            const CUgraphExec_st* exec = nullptr)
      : runtime_(runtime),
        stream_(stream),
        cycle_(runtime.pacemaker().spend(host_cycles)),
        exec_(exec) {}

  using After = std::vector<CommandPtr>;

  CommandPtr submit(const Action& action, const After& after) {
    return std::visit([&](const auto& specific) { return this->add(specific, after); }, action);
  }
  [[nodiscard]] CommandPtr submit_work(Work work, const After& after) const {
    return runtime_.device().queue().submit(std::move(work), after, cycle_, stream_.id);
  }

 private:
  [[nodiscard]] CommandPtr add(const KernelAction& kernel, const After& after) const {
    const bool own_priority =
        exec_ == nullptr || (exec_->flags & cudaGraphInstantiateFlagUseNodePriority) != 0;
    const int priority =
        own_priority ? kernel.priority.value_or(stream_.priority) : stream_.priority;
    return runtime_.runner().submit(
        {kernel.program, kernel.shape, kernel.parameters, stream_.id, priority, exec_ != nullptr},
        after, cycle_);
  }
  [[nodiscard]] CommandPtr add(const CopyAction& copy, const After& after) const {
    return submit_work(work_of(runtime_, copy), after);
  }
  [[nodiscard]] CommandPtr add(const FillAction& fill, const After& after) const {
    return submit_work(work_of(runtime_, fill), after);
  }
  [[nodiscard]] CommandPtr add(const LibraryAction& call, const After& after) const {
    return submit_work(work_of(runtime_, call), after);
  }
  [[nodiscard]] CommandPtr add(const HostAction& host, const After& after) const {
    return submit_work(HostWork{[host] { host.fn(host.userData); }}, after);
  }
  CommandPtr add(const ChildAction& child, const After& after) {
    const CommandPtr start = submit_work(Delay{}, after);
    After sinks{start};
    std::unordered_map<cudaGraphNode_t, CommandPtr> commands;
    for (cudaGraphNode_t node : child.graph->in_order()) {
      After before;
      for (cudaGraphNode_t dependency : node->dependencies) before.push_back(commands[dependency]);
      if (before.empty()) before.push_back(start);
      commands[node] = node->enabled ? submit(node->action, before) : submit_work(Delay{}, before);
      if (node->dependents.empty()) sinks.push_back(commands[node]);
    }
    return submit_work(Delay{}, sinks);
  }
  [[nodiscard]] CommandPtr add(const EmptyAction& /*nothing*/, const After& after) const {
    return submit_work(Delay{}, after);
  }
  [[nodiscard]] CommandPtr add(const WaitAction& wait, After after) const {
    after.push_back(wait.event->command);
    return submit_work(Delay{}, after);
  }
  [[nodiscard]] CommandPtr add(const RecordAction& record, const After& after) const {
    const bool timed = record.event->timed;
    *record.event = {timed,
                     submit_work(Delay{timed ? runtime_.config().host.event_cycles : 0}, after)};
    return record.event->command;
  }
  [[nodiscard]] CommandPtr add(const AllocateAction& allocation, const After& after) const {
    runtime_.context.pools.make_live(*allocation.block, stream_.id, known_ends(runtime_));
    return submit_work(allocation_work(runtime_, allocation.block->address), after);
  }
  [[nodiscard]] CommandPtr add(const FreeAction& release, const After& after) const {
    CommandPtr command = submit_work(release_work(runtime_, release.block->address), after);
    runtime_.context.pools.release(*release.block, stream_.id, command);
    return command;
  }

  Runtime& runtime_;
  const CUstream_st& stream_;
  Cycle cycle_;
  const CUgraphExec_st* exec_;
};

Cycle host_cycles_of(const Action& action, const HostLinkConfig& host) {
  if (std::holds_alternative<KernelAction>(action)) return host.launch_call_cycles;
  const auto* record = std::get_if<RecordAction>(&action);
  const bool costs_nothing = std::holds_alternative<WaitAction>(action) ||
                             std::holds_alternative<LibraryAction>(action) ||
                             (record != nullptr && !record->event->timed);
  return costs_nothing ? 0 : host.call_cycles;
}

void append(Context& context, CUstream_st& stream, const CommandPtr& command) {
  stream.last = command;
  if (stream.is_legacy()) {
    context.blocking_commands.clear();
  } else if (stream.blocks()) {
    context.blocking_commands[stream.id] = command;
  }
}

/// Throws ApiError if a launch would use memory that is gone, or allocate or free some twice.
void check_memory(Runtime& runtime, CUgraph_st& graph, bool frees_first) {
  std::unordered_map<const GraphBlock*, bool> live;
  for (cudaGraphNode_t node : graph.in_order()) {
    const Action& action = node->action;
    if (const auto* allocation = std::get_if<AllocateAction>(&action)) {
      const GraphBlock* block = allocation->block.get();
      require(
          !std::exchange(live.try_emplace(block, block->live && !frees_first).first->second, true));
    } else if (const auto* release = std::get_if<FreeAction>(&action)) {
      const GraphBlock* block = release->block.get();
      require(std::exchange(live.try_emplace(block, block->live).first->second, false));
    } else if (const auto* child = std::get_if<ChildAction>(&action)) {
      check_memory(runtime, *child->graph, frees_first);
    } else if (const auto* copy = std::get_if<CopyAction>(&action);
               copy != nullptr && node->enabled) {
      work_of(runtime, *copy);
    } else if (const auto* fill = std::get_if<FillAction>(&action);
               fill != nullptr && node->enabled) {
      work_of(runtime, *fill);
    }
  }
}

}  // namespace

CUstream_st& stream_to_use(Runtime& runtime, cudaStream_t handle) {
  CUstream_st& stream = runtime.stream_of(handle);
  if (stream.is_legacy()) runtime.context.captures.forbid_legacy_stream();
  return stream;
}

std::vector<CommandPtr> predecessors_in(Runtime& runtime, const CUstream_st& stream) {
  std::vector<CommandPtr> after{stream.last};
  if (stream.is_legacy()) {
    for (const auto& entry : runtime.context.blocking_commands) after.push_back(entry.second);
  } else if (stream.blocks()) {
    after.push_back(runtime.context.legacy_stream.last);
  }
  return after;
}

CommandPtr enqueue(Runtime& runtime, cudaStream_t handle, Action action) {
  CUstream_st& stream = stream_to_use(runtime, handle);
  if (const std::shared_ptr<Capture> capture = stream.capture.lock()) {
    // A graph remembers its streams' priorities, for whoever asks it to use them.
    if (auto* kernel = std::get_if<KernelAction>(&action))
      kernel->priority = kernel->priority.value_or(stream.priority);
    capture->add(stream, std::move(action));
    return nullptr;
  }
  Submitter submitter(runtime, stream, host_cycles_of(action, runtime.config().host));
  append(runtime.context, stream, submitter.submit(action, predecessors_in(runtime, stream)));
  return stream.last;
}

void record_event(Runtime& runtime, cudaEvent_t event, cudaStream_t handle) {
  const std::shared_ptr<CUevent_st>& shared = runtime.context.events.share(event);
  const CUstream_st& stream = stream_to_use(runtime, handle);
  if (const std::shared_ptr<Capture> capture = stream.capture.lock()) {
    capture->require_unspoilt();
    *shared = {shared->timed, nullptr, true, capture, capture->last_nodes[stream.id]};
  } else {
    enqueue(runtime, handle, RecordAction{shared});
  }
}

void wait_for_event(Runtime& runtime, cudaEvent_t event, cudaStream_t handle) {
  const std::shared_ptr<CUevent_st>& shared = runtime.context.events.share(event);
  CUstream_st& stream = stream_to_use(runtime, handle);
  const std::shared_ptr<Capture> own = stream.capture.lock();
  const std::shared_ptr<Capture> events = shared->capture.lock();
  require(events != nullptr || !shared->captured);
  if (own) own->require_unspoilt();
  if (!events) {
    if (own && shared->command) own->spoil(cudaErrorStreamCaptureIsolation);
    if (!own) enqueue(runtime, handle, WaitAction{shared});
    return;
  }
  events->require_unspoilt();
  if (stream.is_legacy()) events->spoil(cudaErrorStreamCaptureImplicit);
  if (own && own != events) {
    own->spoilt = true;
    events->spoil(cudaErrorStreamCaptureMerge);
  }
  Captures::join(events, stream);
  events->add_dependencies(stream, shared->nodes);
}

void enqueue_work(Runtime& runtime, CUstream_st& stream, Work work) {
  const Cycle host_cycles =
      std::holds_alternative<Delay>(work) ? 0 : runtime.config().host.call_cycles;
  const Submitter submitter(runtime, stream, host_cycles);
  append(runtime.context, stream,
         submitter.submit_work(std::move(work), predecessors_in(runtime, stream)));
}

void enqueue_graph(Runtime& runtime, CUstream_st& stream, CUgraphExec_st& exec) {
  check_memory(runtime, *exec.graph, (exec.flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0);
  const HostLinkConfig& host = runtime.config().host;
  Submitter submitter(runtime, stream, host.call_cycles, &exec);
  std::vector<CommandPtr> after = predecessors_in(runtime, stream);
  after.push_back(exec.last);
  const CommandPtr start = submitter.submit_work(Delay{host.graph_cycles}, after);
  exec.last = submitter.submit(ChildAction{exec.graph}, {start});
  append(runtime.context, stream, exec.last);
}

CommandPtr end_of_stream(Runtime& runtime, cudaStream_t handle) {
  CUstream_st& stream = stream_to_use(runtime, handle);
  if (const std::shared_ptr<Capture> capture = stream.capture.lock())
    capture->spoil(cudaErrorStreamCaptureUnsupported);
  runtime.context.captures.forbid_unsafe_call();
  if (!stream.is_legacy() || runtime.context.blocking_commands.empty()) return stream.last;
  // It is no part of the stream, so that asking makes no other stream wait.
  return runtime.device().queue().submit(Delay{}, predecessors_in(runtime, stream), 0);
}

}  // namespace warpsim::cudart
