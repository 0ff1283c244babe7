#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// The numbers, sections and compression that FST, GTKWave's format, is made of.
namespace warpsim::fst {

enum class Section : uint8_t { kHeader = 0, kWidths = 3, kHierarchy = 6, kChanges = 8 };

/// Seven bits to a byte, the lowest first.
inline void put_varint(std::string& bytes, uint64_t number) {
  for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
  bytes += static_cast<char>(number);
}

/// The same, where the top bit of the last seven is the sign.
void put_signed_varint(std::string& bytes, int64_t number);

/// Eight bytes, the highest first.
void put_word(std::string& bytes, uint64_t number);

/// Its kind, its length and then `body`.
std::string section(Section kind, std::string_view body);

/// With zlib, unless that saves nothing. A reader tells which by the length.
std::string deflated(std::string_view bytes);

std::string lz4_packed(std::string_view bytes);

}  // namespace warpsim::fst
