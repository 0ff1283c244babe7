#include "cudart/copy.h"
#include "cudart/default_stream.h"
#include "cudart/driver/driver_call.h"

// Unlike the runtime's, the driver's fills take values of more than a byte. CUTLASS uses them.
namespace warpsim::cudart {
namespace {

template <class Value>
CUresult fill_with(CUdeviceptr to, Value value, size_t count, CUstream stream) {
  return driver_call([&](Runtime& runtime) {
    runtime.require_no_fault();
    runtime.stream_of(stream);
    require(to % sizeof value == 0 && count <= SIZE_MAX / sizeof value);
    const size_t bytes = count * sizeof value;
    submit_fill(runtime, {{pointer_to(to), bytes}, {bytes, 1, 1}, value, sizeof value},
                {.stream = stream, .async = true});
  });
}

}  // namespace

#define WARPSIM_DRIVER_FILL(name, Value)                                                   \
  extern "C" CUresult cudaWarpsim_##name(CUdeviceptr to, Value value, size_t count,        \
                                         CUstream stream) {                                \
    return fill_with(to, value, count, stream);                                            \
  }                                                                                        \
  extern "C" CUresult cudaWarpsim_##name##_ptsz(CUdeviceptr to, Value value, size_t count, \
                                                CUstream stream) {                         \
    const PerThreadDefault per_thread;                                                     \
    return fill_with(to, value, count, stream);                                            \
  }
WARPSIM_DRIVER_FILL(cuMemsetD8Async, uint8_t)
WARPSIM_DRIVER_FILL(cuMemsetD16Async, uint16_t)
WARPSIM_DRIVER_FILL(cuMemsetD32Async, uint32_t)
#undef WARPSIM_DRIVER_FILL

}  // namespace warpsim::cudart
