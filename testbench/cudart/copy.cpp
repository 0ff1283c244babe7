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

Located locate(Runtime& runtime, Rows rows, size_t width, size_t height) {
  size_t span = 0;
  require(rows.pointer != nullptr && !__builtin_mul_overflow(rows.pitch, height - 1, &span) &&
          span < SIZE_MAX - width);
  const uint64_t address = address_of(rows.pointer);
  if (!Allocations::in_address_space(address)) {
    return {static_cast<uint8_t*>(pointer_to(address)),
            runtime.memory().find_registered(rows.pointer, 1) != nullptr, false};
  }
  const Allocation* allocation = runtime.memory().find(address);
  require(allocation != nullptr && allocation->region.holds(address, span + width));
  return {allocation->region.at(address), true, allocation->kind <= MemoryKind::kManaged};
}

}  // namespace

void copy_rows(Runtime& runtime, Rows to, Rows from, size_t width, size_t height,
               cudaMemcpyKind kind, bool blocking) {
  require(kind >= cudaMemcpyHostToHost && kind <= cudaMemcpyDefault,
          cudaErrorInvalidMemcpyDirection);
  if (width == 0 || height == 0) return;
  require(width <= to.pitch && width <= from.pitch, cudaErrorInvalidPitchValue);
  if (blocking) runtime.synchronize();
  const Located target = locate(runtime, to, width, height);
  const Located source = locate(runtime, from, width, height);
  // As on silicon, only a side that is said to be the device has to be so.
  require(target.mapped || (kind != cudaMemcpyHostToDevice && kind != cudaMemcpyDeviceToDevice));
  require(source.mapped || (kind != cudaMemcpyDeviceToHost && kind != cudaMemcpyDeviceToDevice));
  for (size_t row = 0; row < height; ++row)
    std::memmove(target.data + row * to.pitch, source.data + row * from.pitch, width);

  const bool within_device = target.on_device && source.on_device;
  if (target.on_device || source.on_device)
    runtime.device().charge_transfer(width * height * (within_device ? 2 : 1), !within_device);
}

void fill_rows(Runtime& runtime, Rows to, int value, size_t width, size_t height) {
  if (width == 0 || height == 0) return;
  require(width <= to.pitch);
  const Located target = locate(runtime, to, width, height);
  require(target.mapped);
  for (size_t row = 0; row < height; ++row) std::memset(target.data + row * to.pitch, value, width);
  runtime.device().charge_transfer(width * height, !target.on_device);
}

}  // namespace warpsim::cudart
