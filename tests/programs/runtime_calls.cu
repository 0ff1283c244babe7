// Prints what the runtime answers to each call, well and badly made. runtime_calls.out was recorded
// on an H100, and the lines of cudaOccupancyAvailableDynamicSMemPerBlock on an H200.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#include "runtime_calls/arrays.h"
#include "runtime_calls/copies.h"
#include "runtime_calls/device.h"
#include "runtime_calls/kernels.h"
#include "runtime_calls/memory.h"
#include "runtime_calls/streams.h"

int main() {
  for (void (*topic)() : {ask_device, set_limits, allocate_with_flags, register_memory, advise,
                          copy_planes, copy_volumes, copy_between_peers, make_arrays, copy_arrays,
                          make_textures, use_streams, use_events, set_kernel_attributes,
                          ask_occupancy, launch_with_attributes, call_after_a_fault}) {
    topic();
    cudaDeviceReset();
    cudaGetLastError();
  }
}
