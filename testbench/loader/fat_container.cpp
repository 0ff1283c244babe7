#include "loader/fat_container.h"

#include <fmt/format.h>
#include <lz4.h>
#include <zstd.h>

#include <algorithm>

#include "support/error.h"

namespace warpsim::fat {
namespace {

constexpr uint16_t kPtxKind = 1;
constexpr uint16_t kCubinKind = 2;
constexpr uint64_t kLz4Flag = 0x2000;
constexpr uint64_t kZstdFlag = 0x8000;
constexpr uint64_t kExactFlag = 0x100000;
constexpr uint64_t kFamilyFlag = 0x200000;
/// Of all that is unpacked together.
constexpr uint64_t kMaxUnpackedBytes = uint64_t{256} << 20;

struct Container {
  uint32_t magic;
  uint16_t version;
  uint16_t header_bytes;
  uint64_t entry_bytes;
};

struct ImageEntry {
  uint16_t kind;
  uint32_t header_bytes;
  uint64_t padded_bytes;
  uint32_t compressed_bytes;
  uint32_t unknown_at_20;
  uint32_t version;
  uint32_t architecture;
  uint64_t unknown_at_32;
  uint64_t flags;
  uint64_t unknown_at_48;
  uint64_t uncompressed_bytes;
};

/// What follows the header of the container that `data` starts with.
std::string_view entries_of(std::string_view data) {
  const auto container = read_header<Container>(data);
  if (container.magic != kContainerMagic || container.header_bytes < sizeof container ||
      container.header_bytes > data.size() ||
      container.entry_bytes > data.size() - container.header_bytes) {
    refuse_damaged();
  }
  return data.substr(container.header_bytes, container.entry_bytes);
}

Item take_item(std::string_view& entries) {
  const auto entry = read_header<ImageEntry>(entries);
  if (entry.header_bytes < sizeof entry || entry.header_bytes > entries.size() ||
      entry.padded_bytes > entries.size() - entry.header_bytes) {
    refuse_damaged();
  }
  Item item{entries.substr(entry.header_bytes, entry.padded_bytes), entry.padded_bytes};
  entries.remove_prefix(entry.header_bytes + entry.padded_bytes);
  if (entry.kind != kPtxKind)
    item.kind = entry.kind == kCubinKind ? Item::Kind::kCubin : Item::Kind::kOther;
  item.target.architecture = entry.architecture;
  if ((entry.flags & kFamilyFlag) != 0) item.target.scope = Target::Scope::kFamily;
  if ((entry.flags & kExactFlag) != 0) item.target.scope = Target::Scope::kExact;
  if ((entry.flags & (kLz4Flag | kZstdFlag)) != 0) {
    item.packing = (entry.flags & kZstdFlag) != 0 ? Item::Packing::kZstd : Item::Packing::kLz4;
    item.payload = item.payload.substr(0, entry.compressed_bytes);
    item.unpacked_bytes = entry.uncompressed_bytes;
  }
  return item;
}

std::string contents_of(const Item& item) {
  const std::string_view packed = item.payload;
  if (item.packing == Item::Packing::kPlain) return std::string(packed);
  std::string text(item.unpacked_bytes, '\0');
  const size_t length =
      item.packing == Item::Packing::kZstd
          ? ZSTD_decompress(text.data(), text.size(), packed.data(), packed.size())
          : static_cast<size_t>(LZ4_decompress_safe(packed.data(), text.data(),
                                                    static_cast<int>(packed.size()),
                                                    static_cast<int>(text.size())));
  if (length != text.size()) refuse_damaged();
  return text;
}

}  // namespace

void refuse_damaged() { throw InputError("the program's embedded device code is damaged"); }

bool is_container(std::string_view data) { return read_header<uint32_t>(data) == kContainerMagic; }

uint64_t container_bytes(const char* start) {
  const auto container = read_header<Container>({start, sizeof(Container)});
  return container.header_bytes + container.entry_bytes;
}

std::vector<Item> take_items(std::string_view& data) {
  if (!is_container(data)) {
    const size_t end = data.find('\0');
    if (end == std::string_view::npos) refuse_damaged();
    const Item text{data.substr(0, end), end};
    data.remove_prefix(end);
    return {text};
  }
  std::string_view entries = entries_of(data);
  data = {entries.end(), data.end()};
  std::vector<Item> items;
  while (!entries.empty()) items.push_back(take_item(entries));
  return items;
}

std::vector<std::string> unpack(const std::vector<Item>& items) {
  uint64_t room = kMaxUnpackedBytes;
  for (const Item& item : items) {
    if (std::max(item.unpacked_bytes, item.payload.size()) > room) {
      throw InputError(
          fmt::format("the program's device code unpacks to more than the limit of {} MiB",
                      kMaxUnpackedBytes >> 20));
    }
    room -= item.unpacked_bytes;
  }
  std::vector<std::string> texts(items.size());
  std::transform(items.begin(), items.end(), texts.begin(), contents_of);
  return texts;
}

}  // namespace warpsim::fat
