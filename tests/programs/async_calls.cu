// Prints what the runtime answers to calls on streams, graphs and pools, well and badly made.
// async_calls.out was recorded on an H100.
#include "async_cases/captures.h"
#include "async_cases/graphs.h"
#include "async_cases/ordering.h"
#include "async_cases/pools.h"
#include "async_cases/updates.h"

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  for (void (*topic)() : {ask_for_overlap, order_streams, order_events, call_back, copy_pageable,
                          use_pools, allocate_in_graphs, build_graphs, add_bad_nodes, nest_graphs,
                          own_user_objects, update_graphs, set_exec_nodes, capture_streams,
                          break_captures, steer_captures, call_back_after_a_fault}) {
    // Loading a kernel lazily may wait for running ones.
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, append);
    cudaFuncGetAttributes(&attributes, await_host);
    topic();
    cudaDeviceReset();
    cudaGetLastError();
  }
}
