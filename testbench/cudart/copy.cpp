#include "cudart/copy.h"

#include <cstring>

namespace warpsim::cudart {
namespace {

struct Located {
  uint8_t* data;
  /// The device can reach it.
  bool mapped;
  bool on_device;
};

/// a * b + c, which no valid argument makes overflow.
size_t multiply_add(size_t a, size_t b, size_t c) {
  size_t result = 0;
  require(!__builtin_mul_overflow(a, b, &result) && !__builtin_add_overflow(result, c, &result));
  return result;
}

bool lies_within(size_t start, size_t length, size_t size) {
  return start <= size && length <= size - start;
}

bool is_one_row(const cudaExtent& box) { return box.height == 1 && box.depth == 1; }

size_t offset_of(const Rows& rows, size_t y, size_t z) {
  return y * rows.pitch + z * rows.plane_bytes;
}

Located locate(Runtime& runtime, Rows rows, const cudaExtent& box) {
  require(rows.pointer != nullptr);
  const size_t span = multiply_add(rows.plane_bytes, box.depth - 1,
                                   multiply_add(rows.pitch, box.height - 1, box.width));
  const uint64_t address = address_of(rows.pointer);
  if (!Allocations::in_address_space(address)) {
    const Allocation* registered = runtime.memory().find_registered(rows.pointer, 1);
    require(registered == nullptr || lies_within(address - address_of(registered->region.data),
                                                 span, registered->region.bytes));
    return {static_cast<uint8_t*>(pointer_to(address)), registered != nullptr, false};
  }
  const Allocation* allocation = runtime.memory().find(address);
  require(allocation != nullptr && allocation->region.holds(address, span));
  return {allocation->region.at(address), true, allocation->kind <= MemoryKind::kManaged};
}

}  // namespace

void copy_box(Runtime& runtime, Rows to, Rows from, const cudaExtent& box, cudaMemcpyKind kind,
              bool blocking) {
  if (is_empty(box)) return;
  require(kind >= cudaMemcpyHostToHost && kind <= cudaMemcpyDefault,
          cudaErrorInvalidMemcpyDirection);
  for (const size_t pitch : {to.pitch, from.pitch}) {
    require(box.width <= pitch || is_one_row(box), cudaErrorInvalidPitchValue);
    require(box.width <= pitch || pitch == 0);
  }
  if (blocking) runtime.synchronize();
  const Located target = locate(runtime, to, box);
  const Located source = locate(runtime, from, box);
  // As on silicon, only a side that is said to be the device has to be so.
  require(target.mapped || (kind != cudaMemcpyHostToDevice && kind != cudaMemcpyDeviceToDevice));
  require(source.mapped || (kind != cudaMemcpyDeviceToHost && kind != cudaMemcpyDeviceToDevice));
  for (size_t z = 0; z < box.depth; ++z) {
    for (size_t y = 0; y < box.height; ++y)
      std::memmove(target.data + offset_of(to, y, z), source.data + offset_of(from, y, z),
                   box.width);
  }

  const size_t bytes = box.width * box.height * box.depth;
  const bool within_device = target.on_device && source.on_device;
  if (target.on_device || source.on_device)
    runtime.device().charge_transfer(bytes * (within_device ? 2 : 1), !within_device);
}

void fill_box(Runtime& runtime, Rows to, int value, const cudaExtent& box) {
  if (is_empty(box)) return;
  require(box.width <= to.pitch || is_one_row(box));
  const Located target = locate(runtime, to, box);
  require(target.mapped);
  for (size_t z = 0; z < box.depth; ++z) {
    for (size_t y = 0; y < box.height; ++y)
      std::memset(target.data + offset_of(to, y, z), value, box.width);
  }
  runtime.device().charge_transfer(box.width * box.height * box.depth, !target.on_device);
}

Rows rows_in(const cudaPitchedPtr& volume, const cudaPos& corner, const cudaExtent& box) {
  require(volume.ptr != nullptr);
  require((box.width <= volume.pitch || is_one_row(box)) &&
              (box.height <= volume.ysize || box.depth == 1),
          cudaErrorInvalidPitchValue);
  // A size that a single row or plane has no need of may be left at 0.
  const size_t pitch = volume.pitch != 0 ? volume.pitch : multiply_add(1, corner.x, box.width);
  const size_t rows = volume.ysize != 0 ? volume.ysize : multiply_add(1, corner.y, box.height);
  require(lies_within(corner.x, box.width, pitch) && lies_within(corner.y, box.height, rows));
  const size_t offset = multiply_add(multiply_add(corner.z, rows, corner.y), pitch, corner.x);
  return {pointer_to(multiply_add(1, address_of(volume.ptr), offset)), pitch,
          multiply_add(rows, pitch, 0)};
}

Rows rows_in(const cudaArray& array, const cudaPos& corner, const cudaExtent& box) {
  require(lies_within(corner.x, box.width, array.row_bytes()) &&
          lies_within(corner.y, box.height, array.rows()) &&
          lies_within(corner.z, box.depth, array.planes()));
  const size_t pitch = array.row_bytes();
  return {pointer_to(array.address + (corner.z * array.rows() + corner.y) * pitch + corner.x),
          pitch, array.rows() * pitch};
}

}  // namespace warpsim::cudart
