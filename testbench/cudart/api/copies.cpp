#include "config/error.h"
#include "cudart/copy.h"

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

/// `other_kind` is the direction when the other side is the host.
void* symbol_bytes(Runtime& runtime, const void* symbol, size_t offset, size_t bytes,
                   cudaMemcpyKind kind, cudaMemcpyKind other_kind) {
  const Region region = symbol_region(runtime, symbol);
  require(region.holds(region.address + offset, bytes));
  require(kind == other_kind || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
          cudaErrorInvalidMemcpyDirection);
  return pointer_to(region.address + offset);
}

/// Plane `z` of a box that starts at `corner` in a pitched volume.
Rows plane_of(const cudaPitchedPtr& volume, const cudaPos& corner, size_t z) {
  require(volume.ptr != nullptr);
  const size_t row = (corner.z + z) * volume.ysize + corner.y;
  return {pointer_to(address_of(volume.ptr) + row * volume.pitch + corner.x), volume.pitch};
}

}  // namespace

extern "C" {

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return device_call([&](Runtime& runtime) {
    copy_rows(runtime, {to, to_pitch}, {from, from_pitch}, width, height, kind, true);
  });
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return stream_call(stream, [&](Runtime& runtime) {
    copy_rows(runtime, {to, to_pitch}, {from, from_pitch}, width, height, kind, false);
  });
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return cudaMemcpy2D(to, bytes, from, bytes, bytes, 1, kind);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return cudaMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return stream_call(stream, [&](Runtime& runtime) {
    fill_rows(runtime, {to, pitch}, value, width, height);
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

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
  return stream_call(stream, [&](Runtime& runtime) {
    require(copy != nullptr);
    if (copy->srcArray != nullptr || copy->dstArray != nullptr)
      throw UnsupportedError("cudaMemcpy3D with an array is not supported");
    for (size_t z = 0; z < copy->extent.depth; ++z) {
      copy_rows(runtime, plane_of(copy->dstPtr, copy->dstPos, z),
                plane_of(copy->srcPtr, copy->srcPos, z), copy->extent.width, copy->extent.height,
                copy->kind, stream == nullptr);
    }
  });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) { return cudaMemcpy3DAsync(copy, nullptr); }

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return stream_call(stream, [&](Runtime& runtime) {
    for (size_t z = 0; z < extent.depth; ++z)
      fill_rows(runtime, plane_of(to, {}, z), value, extent.width, extent.height);
  });
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return cudaMemset3DAsync(to, value, extent, nullptr);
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
