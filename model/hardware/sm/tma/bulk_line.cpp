#include "hardware/sm/tma/bulk_line.h"

#include <cstring>

namespace warpsim {

MemoryRequest BulkLine::read() {
  return {.line = physical_address() - offset(),
          .data = &data,
          .note = this,
          .sectors = sectors_between(offset(), offset() + piece.inside_bytes),
          .kind = MemoryRequest::Kind::kCoherent};
}

MemoryRequest BulkLine::write(const Parcel& parcel) {
  MemoryRequest request = read();
  const uint32_t bytes = piece.inside_bytes;
  if (parcel.operation.opcode == Opcode::kAtomic) {
    request.command = MemoryRequest::Command::kAtomic;
    request.data = nullptr;
    request.atomic = &atomic;
    request.mask =
        atomic.take_elements(parcel.operation, std::span(parcel.data).first(bytes), offset());
    return request;
  }
  request.command = MemoryRequest::Command::kWrite;
  request.written = request.sectors;
  request.mask = first_lanes(bytes / kWordBytes) << offset() / kWordBytes;
  std::memcpy(&data.bytes[offset()], parcel.data.data(), bytes);
  return request;
}

}  // namespace warpsim
