// Unlike the runtime's, the driver's fills take values of more than a byte.
#include "cuda/driver_call.h"
#include "cudart/copy.h"

namespace warpsim::cudart {
namespace {

template <class Value>
CUresult fill_rows(CUdeviceptr to, size_t pitch, Value value, size_t width, size_t height,
                   Ordering ordering) {
  return as_result(stream_call(ordering.stream, [&](Runtime& runtime) {
    require(to % sizeof value == 0 && width <= SIZE_MAX / sizeof value &&
            (height <= 1 || pitch % sizeof value == 0));
    submit_fill(runtime,
                {{pointer_to(to), pitch}, {width * sizeof value, height, 1}, value, sizeof value},
                ordering);
  }));
}

}  // namespace

#define WARPSIM_FILLS(bits, Value)                                                              \
  CUresult cuMemsetD##bits##_v2(CUdeviceptr to, Value value, size_t count) {                    \
    return fill_rows(to, 0, value, count, 1, {});                                               \
  }                                                                                             \
  CUresult cuMemsetD##bits##Async(CUdeviceptr to, Value value, size_t count, CUstream stream) { \
    return fill_rows(to, 0, value, count, 1, {stream, true});                                   \
  }                                                                                             \
  CUresult cuMemsetD2D##bits##_v2(CUdeviceptr to, size_t pitch, Value value, size_t width,      \
                                  size_t height) {                                              \
    return fill_rows(to, pitch, value, width, height, {});                                      \
  }                                                                                             \
  CUresult cuMemsetD2D##bits##Async(CUdeviceptr to, size_t pitch, Value value, size_t width,    \
                                    size_t height, CUstream stream) {                           \
    return fill_rows(to, pitch, value, width, height, {stream, true});                          \
  }

extern "C" {
WARPSIM_FILLS(8, uint8_t)
WARPSIM_FILLS(16, uint16_t)
WARPSIM_FILLS(32, uint32_t)
}

#undef WARPSIM_FILLS

}  // namespace warpsim::cudart
