// Order between kernels, copies and memsets.
#pragma once
#include "cases.h"

__global__ void produce(int* data) {
  data[global_index()] = global_index();  // finds two_streams race; finds event_too_early race
}
__global__ void consume(const int* data, int* out) {
  const int i = global_index();
  out[i] = data[i];  // finds two_streams race; finds event_too_early race
}

TWINS(two_streams) {
  const Buffer<> data(kCount, zero), out(kCount);
  const Stream first, second;
  produce<<<kBlocks, kThreads, 0, first>>>(data);
  if (kSound) second.wait_for(first);
  consume<<<kBlocks, kThreads, 0, second>>>(data, out);
  if (kSound) out.expect(ramp);
}

CASE(event_too_early) {
  const Buffer<> data(kCount, zero), out(kCount);
  const Stream first, second;
  second.wait_for(first);
  produce<<<kBlocks, kThreads, 0, first>>>(data);
  consume<<<kBlocks, kThreads, 0, second>>>(data, out);
}

__global__ void kernel_against_upload(const int* in, int* out) {
  out[global_index()] = in[global_index()];  // finds kernel_against_upload race
}
TWINS(kernel_against_upload) {
  const Buffer<> in(kCount, zero), out(kCount);
  const Stream copies, kernels;
  int* host;
  CHECK(cudaMallocHost(&host, in.bytes()));
  for (int i = 0; i < kCount; i++) host[i] = i;
  CHECK(cudaMemcpyAsync(in, host, in.bytes(), cudaMemcpyHostToDevice, copies));
  if (kSound) CHECK(cudaStreamSynchronize(copies));
  kernel_against_upload<<<kBlocks, kThreads, 0, kernels>>>(in, out);
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaFreeHost(host));
  if (kSound) out.expect(ramp);
}

__global__ void kernel_against_download(int* out) {
  out[global_index()] = 1;  // finds kernel_against_download race
}
CASE(kernel_against_download) {
  const Buffer<> out(kCount, zero);
  const Stream copies, kernels;
  int* host;
  CHECK(cudaMallocHost(&host, out.bytes()));
  kernel_against_download<<<kBlocks, kThreads, 0, kernels>>>(out);
  CHECK(cudaMemcpyAsync(host, out, out.bytes(), cudaMemcpyDeviceToHost, copies));
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaFreeHost(host));
}

__global__ void kernel_against_memset(int* out) {
  out[global_index()] = 1;  // finds kernel_against_memset race
}
CASE(kernel_against_memset) {
  const Buffer<> out(kCount);
  const Stream first, second;
  CHECK(cudaMemsetAsync(out, 0, out.bytes(), first));
  kernel_against_memset<<<kBlocks, kThreads, 0, second>>>(out);
}

// The default stream orders the two others, though nothing says so.
CASE(sound_default_stream) {
  const Buffer<> data(kCount);
  const Stream first, second;
  write_ramp<<<kBlocks, kThreads, 0, first>>>(data);
  add_one<<<kBlocks, kThreads>>>(data, data);
  add_one<<<kBlocks, kThreads, 0, second>>>(data, data);
  data.expect([](int i) { return i + 2; });
}

CASE(sound_polled_stream) {
  const Buffer<> data(kCount);
  const Stream first, second;
  write_ramp<<<kBlocks, kThreads, 0, first>>>(data);
  while (cudaStreamQuery(first) == cudaErrorNotReady) continue;
  add_one<<<kBlocks, kThreads, 0, second>>>(data, data);
  data.expect([](int i) { return i + 1; });
}

// Both streams read one input, and they write halves that meet in the middle of a cache line.
CASE(sound_streams_share_a_buffer) {
  constexpr int kHalf = 37;
  const Buffer<> in(kHalf, ramp), out(2 * kHalf);
  const Stream first, second;
  add_one<<<1, kHalf, 0, first>>>(in, out);
  add_one<<<1, kHalf, 0, second>>>(in, &out[kHalf]);
  out.expect([](int i) { return i % kHalf + 1; });
}

// A diamond, launched twice.
CASE(sound_graph) {
  const Buffer<> data(kThreads), halves(2 * kThreads), out(2 * kThreads);
  const Stream trunk, branch;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  CHECK(cudaStreamBeginCapture(trunk, cudaStreamCaptureModeGlobal));
  write_ramp<<<1, kThreads, 0, trunk>>>(data);
  branch.wait_for(trunk);
  add_one<<<1, kThreads, 0, trunk>>>(data, halves);
  add_one<<<1, kThreads, 0, branch>>>(data, &halves[kThreads]);
  trunk.wait_for(branch);
  add_one<<<2, kThreads, 0, trunk>>>(halves, out);
  CHECK(cudaStreamEndCapture(trunk, &graph));
  CHECK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  for (int i = 0; i < 2; i++) CHECK(cudaGraphLaunch(executable, trunk));
  out.expect([](int i) { return i % kThreads + 2; });
  CHECK(cudaGraphExecDestroy(executable));
  CHECK(cudaGraphDestroy(graph));
}

// The pool may give one stream the memory that the other has freed.
CASE(sound_pool_reused) {
  constexpr int kRounds = 4;
  const Buffer<> out(kRounds * kThreads);
  const Stream streams[2];
  for (int round = 0; round < kRounds; round++) {
    const Stream& stream = streams[round / 2];
    int* scratch;
    CHECK(cudaMallocAsync(&scratch, kThreads * sizeof(int), stream));
    write_ramp<<<1, kThreads, 0, stream>>>(scratch);
    add_one<<<1, kThreads, 0, stream>>>(scratch, &out[round * kThreads]);
    CHECK(cudaFreeAsync(scratch, stream));
  }
  out.expect([](int i) { return i % kThreads + 1; });
}
