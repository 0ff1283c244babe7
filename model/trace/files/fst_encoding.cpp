#include "trace/files/fst_encoding.h"

#include <lz4.h>
#include <zlib.h>

namespace warpsim::fst {

void put_signed_varint(std::string& bytes, int64_t number) {
  for (; number < -0x40 || number >= 0x40; number >>= 7) bytes += static_cast<char>(number | 0x80);
  bytes += static_cast<char>(number & 0x7f);
}

void put_word(std::string& bytes, uint64_t number) {
  for (int shift = 56; shift >= 0; shift -= 8) bytes += static_cast<char>(number >> shift);
}

std::string section(Section kind, std::string_view body) {
  std::string bytes(1, static_cast<char>(kind));
  put_word(bytes, sizeof(uint64_t) + body.size());
  bytes += body;
  return bytes;
}

std::string deflated(std::string_view bytes) {
  std::string packed(bytes.size(), '\0');
  uLongf size = packed.size();
  const int status = compress2(reinterpret_cast<Bytef*>(packed.data()), &size,
                               reinterpret_cast<const Bytef*>(bytes.data()), size, Z_BEST_SPEED);
  if (status != Z_OK || size == bytes.size()) return std::string(bytes);
  packed.resize(size);
  return packed;
}

std::string lz4_packed(std::string_view bytes) {
  const auto size = static_cast<int>(bytes.size());
  const int room = LZ4_compressBound(size);
  std::string packed(static_cast<size_t>(room), '\0');
  packed.resize(static_cast<size_t>(LZ4_compress_default(bytes.data(), packed.data(), size, room)));
  return packed;
}

}  // namespace warpsim::fst
