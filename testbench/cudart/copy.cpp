#include "cudart/copy.h"

#include <cstring>

#include "check/copy_check.h"
#include "cudart/submission.h"

namespace warpsim::cudart {
namespace {

/// Up to this much of pageable memory is put aside, so that the call need not wait for its stream.
constexpr size_t kMostStagedBytes = 65536;

struct Located {
  uint8_t* data;
  /// Nothing for pageable memory, which the device cannot reach.
  std::optional<MemoryKind> kind;
  /// If it lies in device memory.
  std::optional<uint64_t> physical_address{};
  /// At which kernels reach it.
  std::optional<uint64_t> address{};

  [[nodiscard]] std::optional<uint64_t> address_at(size_t offset) const {
    return address ? std::optional(*address + offset) : std::nullopt;
  }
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
    auto* data = static_cast<uint8_t*>(pointer_to(address));
    if (registered == nullptr) return {data, std::nullopt};
    return {data, registered->kind, std::nullopt,
            registered->region.address + (address - address_of(registered->region.data))};
  }
  const Allocation* allocation = runtime.memory().find(address);
  const bool is_inside = allocation != nullptr && allocation->region.holds(address, span);
  if (!is_inside) runtime.runner().log_refused_pointer("refused copy or memset", address, span);
  require(is_inside);
  Located located{allocation->region.at(address), allocation->kind, std::nullopt, address};
  if (allocation->kind <= MemoryKind::kManaged)
    located.physical_address = address + allocation->region.physical_offset;
  return located;
}

size_t bytes_in(const cudaExtent& box) { return box.width * box.height * box.depth; }

template <class Visit>
void for_each_box_row(const cudaExtent& box, Visit visit) {
  for (size_t z = 0; z < box.depth; ++z) {
    for (size_t y = 0; y < box.height; ++y) visit(y, z);
  }
}

void stage_source(CopyAction& copy) {
  auto staged = std::make_shared<std::vector<uint8_t>>();
  for_each_box_row(copy.box, [&](size_t y, size_t z) {
    const uint8_t* row =
        static_cast<const uint8_t*>(copy.from.pointer) + offset_of(copy.from, y, z);
    staged->insert(staged->end(), row, row + copy.box.width);
  });
  copy.from = {staged->data(), copy.box.width, copy.box.width * copy.box.height};
  copy.staged = std::move(staged);
}

}  // namespace

CopyWork work_of(Runtime& runtime, const CopyAction& copy) {
  const cudaMemcpyKind kind = copy.kind;
  require(kind >= cudaMemcpyHostToHost && kind <= cudaMemcpyDefault,
          cudaErrorInvalidMemcpyDirection);
  for (const size_t pitch : {copy.to.pitch, copy.from.pitch}) {
    require(copy.box.width <= pitch || is_one_row(copy.box), cudaErrorInvalidPitchValue);
    require(copy.box.width <= pitch || pitch == 0);
  }
  const Located target = locate(runtime, copy.to, copy.box);
  const Located source = locate(runtime, copy.from, copy.box);
  // As on silicon, only a side that is said to be the device has to be so.
  require(target.kind || (kind != cudaMemcpyHostToDevice && kind != cudaMemcpyDeviceToDevice));
  require(source.kind || (kind != cudaMemcpyDeviceToHost && kind != cudaMemcpyDeviceToDevice));
  const auto move = [copy, to = target.data, from = source.data] {
    for_each_box_row(copy.box, [&](size_t y, size_t z) {
      std::memmove(to + offset_of(copy.to, y, z), from + offset_of(copy.from, y, z),
                   copy.box.width);
    });
  };
  CopyWork work{.from = source.physical_address,
                .to = target.physical_address,
                .bytes = bytes_in(copy.box),
                .pageable = !target.kind || !source.kind,
                .mode = runtime.runner().mode(),
                .move = move};
  if (!runtime.is_checked()) return work;
  work.check = [to = copy.to, from = copy.from, box = copy.box, target, source](CopyCheck& check) {
    for_each_box_row(box, [&](size_t y, size_t z) {
      check.move(target.address_at(offset_of(to, y, z)), source.address_at(offset_of(from, y, z)),
                 box.width);
    });
  };
  return work;
}

CopyWork work_of(Runtime& runtime, const FillAction& fill) {
  require(fill.box.width <= fill.to.pitch || is_one_row(fill.box));
  const Located target = locate(runtime, fill.to, fill.box);
  require(target.kind.has_value());
  const auto move = [fill, to = target.data] {
    for_each_box_row(fill.box, [&](size_t y, size_t z) {
      uint8_t* row = to + offset_of(fill.to, y, z);
      if (fill.value_bytes == 1) std::memset(row, static_cast<uint8_t>(fill.value), fill.box.width);
      for (size_t x = 0; fill.value_bytes != 1 && x < fill.box.width; x += fill.value_bytes)
        std::memcpy(row + x, &fill.value, fill.value_bytes);
    });
  };
  CopyWork work{.from = std::nullopt,
                .to = target.physical_address,
                .bytes = bytes_in(fill.box),
                .fill = true,
                .mode = runtime.runner().mode(),
                .move = move};
  if (!runtime.is_checked()) return work;
  work.check = [fill, target](CopyCheck& check) {
    for_each_box_row(fill.box, [&](size_t y, size_t z) {
      check.move(target.address_at(offset_of(fill.to, y, z)), std::nullopt, fill.box.width);
    });
  };
  return work;
}

void submit_copy(Runtime& runtime, CopyAction copy, Ordering ordering) {
  if (is_empty(copy.box)) return;
  const CopyWork work = work_of(runtime, copy);
  const bool captured = !stream_to_use(runtime, ordering.stream).capture.expired();
  const bool stages =
      ordering.async && !captured && work.pageable && work.to && work.bytes <= kMostStagedBytes;
  const auto on_device_only = [&](const Rows& rows) {
    return locate(runtime, rows, copy.box).kind == MemoryKind::kDevice;
  };
  const bool waits = ordering.async ? work.pageable && !stages
                                    : !on_device_only(copy.to) || !on_device_only(copy.from);
  if (stages) stage_source(copy);
  if (captured && !ordering.async)
    runtime.stream_of(ordering.stream).capture.lock()->spoil(cudaErrorStreamCaptureUnsupported);
  const CommandPtr command = enqueue(runtime, ordering.stream, std::move(copy));
  if (waits && !captured) runtime.wait(command);
}

void submit_fill(Runtime& runtime, const FillAction& fill, Ordering ordering) {
  if (is_empty(fill.box)) return;
  work_of(runtime, fill);
  const bool waits =
      !ordering.async && locate(runtime, fill.to, fill.box).kind != MemoryKind::kDevice;
  const CommandPtr command = enqueue(runtime, ordering.stream, fill);
  if (waits) runtime.wait(command);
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
