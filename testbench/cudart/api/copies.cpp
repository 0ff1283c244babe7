#include "cudart/copy.h"
#include "support/error.h"

namespace warpsim::cudart {
namespace {

Region symbol_region(Runtime& runtime, const void* symbol) {
  // The host names a managed variable by its device address.
  if (const Allocation* allocation = runtime.memory().find(address_of(symbol))) {
    require(allocation->internal && allocation->kind == MemoryKind::kManaged,
            cudaErrorInvalidSymbol);
    return allocation->region;
  }
  const Registry::Found found = runtime.registry.find(symbol, runtime.device());
  require(
      found.symbol != nullptr && found.image->variables.addresses.contains(found.symbol->variable),
      cudaErrorInvalidSymbol);
  return {found.image->variables.addresses.at(found.symbol->variable),
          found.symbol->variable->bytes()};
}

/// `with_host` is the direction when the other side is the host.
void* symbol_bytes(Runtime& runtime, const void* symbol, size_t offset, size_t bytes,
                   cudaMemcpyKind kind, cudaMemcpyKind with_host) {
  if (bytes == 0) return nullptr;
  const Region region = symbol_region(runtime, symbol);
  require(region.holds(region.address + offset, bytes));
  require(suits_device_side(kind, with_host), cudaErrorInvalidMemcpyDirection);
  return pointer_to(region.address + offset);
}

}  // namespace

extern "C" {

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return device_call([&](Runtime& runtime) {
    copy_box(runtime, {to, to_pitch}, {from, from_pitch}, {width, height, 1}, kind, true);
  });
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return stream_call(stream, [&](Runtime& runtime) {
    copy_box(runtime, {to, to_pitch}, {from, from_pitch}, {width, height, 1}, kind, false);
  });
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
  return stream_call(stream, [&](Runtime& runtime) {
    if (bytes == 0) return;
    require_device(to_device);
    require_device(from_device);
    copy_bytes(runtime, to, from, bytes, cudaMemcpyDeviceToDevice, false);
  });
}

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                           size_t bytes) {
  return cudaMemcpyPeerAsync(to, to_device, from, from_device, bytes, nullptr);
}

cudaError_t cudaMemcpyBatchAsync(void* const* to, const void* const* from, const size_t* bytes,
                                 size_t count, const cudaMemcpyAttributes* attributes,
                                 const size_t* firsts, size_t attribute_count,
                                 cudaStream_t stream) {
  return device_call([&](Runtime& runtime) {
    // CUDA 12.8 has other arguments under this name.
    if (kMajorVersion < 13)
      throw UnsupportedError("CUDA 12's cudaMemcpyBatchAsync is not supported");
    require(&runtime.stream_of(stream) != &runtime.context.legacy_stream);
    require(to != nullptr && from != nullptr && bytes != nullptr && attributes != nullptr &&
            firsts != nullptr && attribute_count != 0);
    for (size_t i = 0; i < attribute_count; ++i) {
      const cudaMemcpySrcAccessOrder order = attributes[i].srcAccessOrder;
      require(order >= cudaMemcpySrcAccessOrderStream && order <= cudaMemcpySrcAccessOrderAny);
      require(firsts[i] < count && (i == 0 ? firsts[i] == 0 : firsts[i] > firsts[i - 1]));
    }
    for (size_t i = 0; i < count; ++i)
      copy_bytes(runtime, to[i], from[i], bytes[i], cudaMemcpyDefault, false);
  });
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return stream_call(stream, [&](Runtime& runtime) {
    fill_box(runtime, {to, pitch}, value, {width, height, 1});
  });
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return cudaMemset2DAsync(to, pitch, value, width, height, nullptr);
}
cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return cudaMemset2DAsync(to, bytes, value, bytes, 1, stream);
}
cudaError_t cudaMemset(void* to, int value, size_t bytes) {
  return cudaMemsetAsync(to, value, bytes, nullptr);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return stream_call(stream, [&](Runtime& runtime) {
    copy_bytes(runtime, symbol_bytes(runtime, symbol, offset, bytes, kind, cudaMemcpyHostToDevice),
               from, bytes, kind, stream == nullptr);
  });
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return stream_call(stream, [&](Runtime& runtime) {
    copy_bytes(runtime, to,
               symbol_bytes(runtime, symbol, offset, bytes, kind, cudaMemcpyDeviceToHost), bytes,
               kind, stream == nullptr);
  });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  return cudaMemcpyToSymbolAsync(symbol, from, bytes, offset, kind, nullptr);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return cudaMemcpyFromSymbolAsync(to, symbol, bytes, offset, kind, nullptr);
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
