#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "execution/atomic_lanes.h"
#include "execution/sectors.h"
#include "hardware/engine/host_cache.h"
#include "isa/lanes.h"
#include "support/either.h"

// The chip's inner memory protocol, from the load/store units to the DRAM channels.
namespace warpsim {

/// Lists the host's lines that hold some sectors of `line`.
inline void foresee_sectors(const uint8_t* line, SectorMask sectors, HostLines& lines) {
  static_assert(kLineBytes == 2 * kHostLineBytes);
  lines.add_lines(line + ((sectors & 0b0011) != 0 ? 0 : kHostLineBytes), 1);
  if ((sectors & 0b0011) != 0 && (sectors & 0b1100) != 0) lines.add_lines(line + kHostLineBytes, 1);
}

/// The data of a request, each byte at its place in the line.
struct alignas(kHostLineBytes) LineData {
  std::array<uint8_t, kLineBytes> bytes;
};

/// That of a write which covers only part of some words.
struct MaskedLineData : LineData {
  /// A bit for each byte that it changes, by sector.
  std::array<uint32_t, kSectorsPerLine> enabled;
};

/// A request for sectors of one line, and later its response. Whoever keeps one takes a copy.
///
/// It is sent by nb_transport with BEGIN_REQ, dated the sender's present cycle or later. The target
/// returns TLM_UPDATED with `cycle` moved on to when it can take another. If it has no room it
/// returns TLM_ACCEPTED, and gives that cycle later by calling back with END_REQ. In the end it
/// calls back with BEGIN_RESP, dated when the response arrives. Responses are never refused, and
/// may overtake one another. Requests of one source to one line keep their order.
struct alignas(kHostLineBytes) MemoryRequest {
  enum class Command : uint8_t {
    kRead,
    kWrite,
    kAtomic,
    /// Not an access: a private cache forgets its global lines.
    kInvalidate,
  };
  enum class Kind : uint8_t {
    kCached,
    /// Must not be served by a private cache.
    kCoherent,
    /// A thread's own memory, which a private cache may keep dirty.
    kLocal,
    /// A line for a cache of constants or instructions, or for one of textures.
    kConstant,
    kTexture,
  };

  Cycle cycle = 0;
  /// The address of the line's first byte.
  uint64_t line = 0;
  /// The instruction that caused it, for tracing; 0 if none did.
  uint64_t id = 0;
  /// These two are the request's own until its response. A read that a private cache serves brings
  /// no room for data: its response shows the line, for the length of that call.
  LineData* data = nullptr;
  AtomicLanes* atomic = nullptr;
  /// What its maker knows it by. No other module looks at it.
  Trail* note = nullptr;
  /// Of a write, the words that it covers whole. Otherwise the lanes that it serves.
  uint32_t mask = 0;
  /// The interconnect's notes: how long translation delays the response, and where that goes.
  uint32_t translation_cycles = 0;
  uint16_t source = 0;
  /// Those that cross the links.
  SectorMask sectors = 0;
  /// Those of them that a write changes.
  SectorMask written = 0;
  Command command = Command::kRead;
  Kind kind = Kind::kCached;
  /// Takes time and bandwidth, but its data moves by other means.
  bool timing_only : 1 = false;
  /// See MemoryAccess::system.
  bool system : 1 = false;
  /// A write whose `data` is MaskedLineData.
  bool masked : 1 = false;
  /// It comes from the other part of the chip than its slice is in.
  bool far : 1 = false;
  /// A cache's note that it is not the cache's own.
  bool passed_on : 1 = false;
  /// In a response: the atomic changed memory, and `data` is a cache's own.
  bool changed : 1 = false;
  bool lent_by_cache : 1 = false;
  /// Nobody has asked for the line yet, and it may lie in no allocation.
  bool prefetch : 1 = false;
  /// In a response: it is the first that a fill of the cache has let go.
  bool follows_fill : 1 = false;
  /// A read that shares the answer of another, or a write that travels with one, and so takes no
  /// time in L2's array.
  bool merged : 1 = false;

  [[nodiscard]] bool is_write() const { return command == Command::kWrite; }
  [[nodiscard]] bool is_atomic() const { return command == Command::kAtomic; }
  [[nodiscard]] bool updates() const { return is_write() || is_atomic(); }
  /// Of a write: it leaves no sector partly written.
  [[nodiscard]] bool covers_sectors() const {
    return count_of(mask) == count_of(sectors) * kWordsPerSector;
  }
  /// The sectors whose old contents matter. A write keeps a mask of its bytes, and needs none.
  [[nodiscard]] SectorMask needed() const { return either(is_write(), SectorMask{0}, sectors); }

  /// Of its first sector, and from there to the end of its last.
  [[nodiscard]] uint32_t offset() const { return lowest(sectors) * kSectorBytes; }
  [[nodiscard]] uint64_t address() const { return line + offset(); }
  [[nodiscard]] uint32_t length() const {
    return static_cast<uint32_t>(std::bit_width(sectors)) * kSectorBytes - offset();
  }
  [[nodiscard]] uint32_t bytes() const { return count_of(sectors) * kSectorBytes; }
  /// The data that crosses a link with the request, and with its response.
  [[nodiscard]] uint32_t request_bytes() const { return either(updates(), bytes(), 0U); }
  [[nodiscard]] uint32_t response_bytes() const {
    if (is_atomic()) [[unlikely]]
      return atomic->answers() ? bytes() : 0;
    return either(is_write(), 0U, bytes());
  }

  // For an Inbox.
  [[nodiscard]] const MemoryRequest& request() const { return *this; }
  void foresee_data(HostLines& lines) const {
    if (data != nullptr) foresee_sectors(data->bytes.data(), sectors, lines);
  }
};

// With padding at its end it would be copied in pieces that overlap, which stalls the host.
static_assert(offsetof(MemoryRequest, kind) + 3 == kHostLineBytes);

/// Copies some sectors between two lines.
void copy_sectors(uint8_t* to, const uint8_t* from, SectorMask sectors);
/// A bit for each byte of the sector that the write changes.
uint32_t enabled_bytes(const MemoryRequest& write, uint32_t sector);
/// Reads, writes or updates the memory of the request's line. It must not be timing only.
void perform(MemoryRequest& request, uint8_t* line);

}  // namespace warpsim
