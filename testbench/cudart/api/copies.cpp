#include "cudart/copy.h"
#include "support/error.h"

namespace warpsim::cudart {
namespace {

cudaError_t copy_plane(Rows to, Rows from, size_t width, size_t height, cudaMemcpyKind kind,
                       Ordering ordering) {
  return stream_call(ordering.stream, [&](Runtime& runtime) {
    submit_copy(runtime, {to, from, {width, height, 1}, kind}, ordering);
  });
}

cudaError_t copy_between_peers(void* to, int to_device, const void* from, int from_device,
                               size_t bytes, Ordering ordering) {
  return stream_call(ordering.stream, [&](Runtime& runtime) {
    if (bytes == 0) return;
    require_device(to_device);
    require_device(from_device);
    submit_copy(runtime, copy_of_bytes(to, from, bytes, cudaMemcpyDeviceToDevice), ordering);
  });
}

cudaError_t fill_plane(Rows to, int value, size_t width, size_t height, Ordering ordering) {
  return stream_call(ordering.stream, [&](Runtime& runtime) {
    submit_fill(runtime, {to, {width, height, 1}, static_cast<uint8_t>(value)}, ordering);
  });
}

}  // namespace

extern "C" {

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_plane({to, to_pitch}, {from, from_pitch}, width, height, kind, {});
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return copy_plane({to, to_pitch}, {from, from_pitch}, width, height, kind, {stream, true});
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return cudaMemcpy2D(to, bytes, from, bytes, bytes, 1, kind);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return cudaMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                size_t bytes, cudaStream_t stream) {
  return copy_between_peers(to, to_device, from, from_device, bytes, {stream, true});
}

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                           size_t bytes) {
  return copy_between_peers(to, to_device, from, from_device, bytes, {});
}

cudaError_t cudaMemcpyBatchAsync(void* const* to, const void* const* from, const size_t* bytes,
                                 size_t count, const cudaMemcpyAttributes* attributes,
                                 const size_t* firsts, size_t attribute_count,
                                 cudaStream_t stream) {
  return device_call([&](Runtime& runtime) {
    // CUDA 12.8 has other arguments under this name.
    if (convention().api == Api::kRuntime12)
      throw UnsupportedError("CUDA 12's cudaMemcpyBatchAsync is not supported");
    require(!runtime.stream_of(stream).is_legacy());
    require(to != nullptr && from != nullptr && bytes != nullptr && attributes != nullptr &&
            firsts != nullptr && attribute_count != 0);
    for (size_t i = 0; i < attribute_count; ++i) {
      const cudaMemcpySrcAccessOrder order = attributes[i].srcAccessOrder;
      require(order >= cudaMemcpySrcAccessOrderStream && order <= cudaMemcpySrcAccessOrderAny);
      require(firsts[i] < count && (i == 0 ? firsts[i] == 0 : firsts[i] > firsts[i - 1]));
    }
    // A source may be valid only during the call, unless it is said to be in the stream's order.
    const bool in_order =
        std::all_of(attributes, attributes + attribute_count, [](const auto& some) {
          return some.srcAccessOrder != cudaMemcpySrcAccessOrderDuringApiCall;
        });
    for (size_t i = 0; i < count; ++i)
      submit_copy(runtime, copy_of_bytes(to[i], from[i], bytes[i], cudaMemcpyDefault),
                  {stream, in_order});
  });
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return fill_plane({to, pitch}, value, width, height, {stream, true});
}
cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return fill_plane({to, pitch}, value, width, height, {});
}
cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return cudaMemset2DAsync(to, bytes, value, bytes, 1, stream);
}
cudaError_t cudaMemset(void* to, int value, size_t bytes) {
  return cudaMemset2D(to, bytes, value, bytes, 1);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return stream_call(stream, [&](Runtime& runtime) {
    submit_copy(runtime, copy_to_symbol(runtime, symbol, from, bytes, offset, kind),
                {stream, true});
  });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  return device_call([&](Runtime& runtime) {
    submit_copy(runtime, copy_to_symbol(runtime, symbol, from, bytes, offset, kind), {});
  });
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return stream_call(stream, [&](Runtime& runtime) {
    submit_copy(runtime, copy_from_symbol(runtime, to, symbol, bytes, offset, kind),
                {stream, true});
  });
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return device_call([&](Runtime& runtime) {
    submit_copy(runtime, copy_from_symbol(runtime, to, symbol, bytes, offset, kind), {});
  });
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return device_call(
      [&](Runtime& runtime) { give(pointer, pointer_to(symbol_region(runtime, symbol).address)); });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return device_call([&](Runtime& runtime) { give(bytes, symbol_region(runtime, symbol).bytes); });
}
}

}  // namespace warpsim::cudart
