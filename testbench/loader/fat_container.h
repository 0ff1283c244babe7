#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

// The format in which nvcc packs one file's device code, compiled for several targets.
namespace warpsim::fat {

inline constexpr uint32_t kContainerMagic = 0xba55ed50;

struct Target {
  /// The chips that run it: any that is no older, those of its family (sm_100f), or one (sm_90a).
  enum class Scope : uint8_t { kPortable, kFamily, kExact };

  /// The 90 of sm_90.
  uint32_t architecture = 0;
  Scope scope = Scope::kPortable;

  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 of a defaulted comparison.
  auto operator<=>(const Target&) const = default;
};

struct Item {
  enum class Kind : uint8_t { kPtx, kCubin, kOther };
  enum class Packing : uint8_t { kPlain, kLz4, kZstd };

  std::string_view payload;
  uint64_t unpacked_bytes = 0;
  Kind kind = Kind::kPtx;
  Packing packing = Packing::kPlain;
  Target target{};
};

[[noreturn]] void refuse_damaged();

/// What `data` starts with. Like all here, it throws InputError if that is damaged.
template <class T>
T read_header(std::string_view data) {
  if (data.size() < sizeof(T)) refuse_damaged();
  T header;
  std::memcpy(&header, data.data(), sizeof header);
  return header;
}

bool is_container(std::string_view data);
/// As its header says.
uint64_t container_bytes(const char* start);

/// Takes one container from the front of `data`, or one text with no header, as clang's route
/// embeds it.
std::vector<Item> take_items(std::string_view& data);

/// Checks all the sizes before it unpacks anything.
std::vector<std::string> unpack(const std::vector<Item>& items);

}  // namespace warpsim::fat
