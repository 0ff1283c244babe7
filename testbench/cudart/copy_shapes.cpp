#include "cudart/copy.h"

namespace warpsim::cudart {
namespace {

/// `with_host` is the direction when the other side is the host.
void* symbol_bytes(Runtime& runtime, const void* symbol, size_t offset, size_t bytes,
                   cudaMemcpyKind kind, cudaMemcpyKind with_host) {
  if (bytes == 0) return nullptr;
  const Region region = symbol_region(runtime, symbol);
  require(region.holds(region.address + offset, bytes));
  require(suits_device_side(kind, with_host), cudaErrorInvalidMemcpyDirection);
  return pointer_to(region.address + offset);
}

/// One end of a 3-D copy: an array, whose widths count texels, or a pitched volume.
struct CopyEnd {
  cudaArray_t array;
  cudaPos corner;
  cudaPitchedPtr volume;
};

/// 0 for a volume.
size_t texel_bytes_of(Runtime& runtime, const CopyEnd& end) {
  require((end.array == nullptr) != (end.volume.ptr == nullptr));
  return end.array != nullptr ? runtime.context.arrays[end.array].texel_bytes : 0;
}

Rows rows_at(Runtime& runtime, CopyEnd end, const cudaExtent& box) {
  if (end.array == nullptr) return rows_in(end.volume, end.corner, box);
  const cudaArray& array = runtime.context.arrays[end.array];
  require(!__builtin_mul_overflow(end.corner.x, array.texel_bytes, &end.corner.x));
  return rows_in(array, end.corner, box);
}

}  // namespace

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

CopyAction copy_to_symbol(Runtime& runtime, const void* symbol, const void* from, size_t bytes,
                          size_t offset, cudaMemcpyKind kind) {
  return copy_of_bytes(symbol_bytes(runtime, symbol, offset, bytes, kind, cudaMemcpyHostToDevice),
                       from, bytes, kind);
}

CopyAction copy_from_symbol(Runtime& runtime, void* to, const void* symbol, size_t bytes,
                            size_t offset, cudaMemcpyKind kind) {
  return copy_of_bytes(
      to, symbol_bytes(runtime, symbol, offset, bytes, kind, cudaMemcpyDeviceToHost), bytes, kind);
}

CopyAction copy_of_volume(Runtime& runtime, const cudaMemcpy3DParms& copy) {
  const cudaMemcpyKind kind = copy.kind;
  if (is_empty(copy.extent)) return {{}, {}, copy.extent, kind};
  require(kind >= cudaMemcpyHostToHost && kind <= cudaMemcpyDefault,
          cudaErrorInvalidMemcpyDirection);
  const CopyEnd to{copy.dstArray, copy.dstPos, copy.dstPtr};
  const CopyEnd from{copy.srcArray, copy.srcPos, copy.srcPtr};
  const size_t to_texel = texel_bytes_of(runtime, to);
  const size_t from_texel = texel_bytes_of(runtime, from);
  require(to_texel == 0 || from_texel == 0 || to_texel == from_texel);
  require(to_texel == 0 || suits_device_side(kind, cudaMemcpyHostToDevice));
  require(from_texel == 0 || suits_device_side(kind, cudaMemcpyDeviceToHost));
  cudaExtent box = copy.extent;
  require(
      !__builtin_mul_overflow(box.width, std::max({to_texel, from_texel, size_t{1}}), &box.width));
  const Rows source = rows_at(runtime, from, box);
  return {rows_at(runtime, to, box), source, box, kind, copy};
}

}  // namespace warpsim::cudart
