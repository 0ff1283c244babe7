#include "hardware/protocol/memory_request.h"

#include <cstring>

namespace warpsim {
namespace {

void write_line(const MemoryRequest& write, uint8_t* line) {
  const uint8_t* data = write.data->bytes.data();
  if (write.masked) {
    for (const uint32_t sector : Bits(write.written)) {
      for (const uint32_t byte : Bits(enabled_bytes(write, sector)))
        line[sector * kSectorBytes + byte] = data[sector * kSectorBytes + byte];
    }
  } else if (count_of(write.mask) == count_of(write.written) * kWordsPerSector) {
    copy_sectors(line, data, write.written);
  } else {
    for (const size_t word : Bits(write.mask))
      std::memcpy(line + word * kWordBytes, data + word * kWordBytes, kWordBytes);
  }
}

}  // namespace

void copy_sectors(uint8_t* to, const uint8_t* from, SectorMask sectors) {
  if (sectors == first_lanes(kSectorsPerLine)) {
    std::memcpy(to, from, kLineBytes);
    return;
  }
  for (const size_t sector : Bits(sectors))
    std::memcpy(to + sector * kSectorBytes, from + sector * kSectorBytes, kSectorBytes);
}

uint32_t enabled_bytes(const MemoryRequest& write, uint32_t sector) {
  if (write.masked) return static_cast<const MaskedLineData*>(write.data)->enabled[sector];
  uint32_t bytes = 0;
  for (const uint32_t word : Bits(static_cast<uint8_t>(write.mask >> sector * kWordsPerSector)))
    bytes |= first_lanes(kWordBytes) << word * kWordBytes;
  return bytes;
}

void perform(MemoryRequest& request, uint8_t* line) {
  if (request.is_write()) {
    write_line(request, line);
  } else if (request.is_atomic()) {
    request.changed = request.atomic->apply(request.mask, line);
  } else {
    copy_sectors(request.data->bytes.data(), line, request.sectors);
  }
}

}  // namespace warpsim
