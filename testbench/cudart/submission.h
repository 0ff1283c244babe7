#pragma once

#include "cudart/runtime.h"

// From streams and graphs to the device's commands.
namespace warpsim::cudart {

/// The stream, for a call that is ordered in it. Throws ApiError if a capture forbids that.
CUstream_st& stream_to_use(Runtime& runtime, cudaStream_t handle);

/// What the next command of the stream waits for.
std::vector<CommandPtr> predecessors_in(Runtime& runtime, const CUstream_st& stream);

/// Adds the action to the stream, or to its capture. Returns its command, which is then null.
CommandPtr enqueue(Runtime& runtime, cudaStream_t handle, Action action);

/// In a capture, these two only draw edges.
void record_event(Runtime& runtime, cudaEvent_t event, cudaStream_t handle);
void wait_for_event(Runtime& runtime, cudaEvent_t event, cudaStream_t handle);

/// These two are for a stream that is not being captured.
void enqueue_work(Runtime& runtime, CUstream_st& stream, Work work);
void enqueue_graph(Runtime& runtime, CUstream_st& stream, CUgraphExec_st& exec);

/// Ends with all that the stream has, for the host to wait for. It may be null.
CommandPtr end_of_stream(Runtime& runtime, cudaStream_t handle);

}  // namespace warpsim::cudart
