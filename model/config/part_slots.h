#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "config/gpu_config.h"

namespace warpsim {

/// A parameter whose value is a built-in choice, or the path of a library with a user's part.
struct PartSlot {
  enum class Place : uint8_t { kSm, kChip };

  std::string_view key;
  /// The classes that WARPSIM_EXPORT_PART may name for it. The first that a library has is taken.
  std::vector<std::string_view> kinds;
  std::vector<std::string> built_in;
  std::string& (*field)(GpuConfig&);
  Place place{};
  /// How many instances an SM or the chip has. Null for one.
  uint32_t (*copies)(const GpuConfig&) = nullptr;

  [[nodiscard]] const std::string& value_in(const GpuConfig& config) const;
  /// "parts.KEY.NAME": the key of a part's parameter, or the name of its counter.
  [[nodiscard]] std::string key_of(std::string_view name) const;
};

std::span<const PartSlot> part_slots();

/// Null if the key is no slot's.
const PartSlot* find_slot(std::string_view key);
/// The slot of a key such as parts.l1.prefetcher.degree, or else null.
const PartSlot* slot_of_parameter(std::string_view key);

inline bool names_library(std::string_view value) { return value.ends_with(".so"); }

/// Null if the slot holds a built-in choice.
const LoadedPart* part_in(const GpuConfig& config, std::string_view slot_key);

/// The paths, as given.
std::vector<std::string> part_libraries(const GpuConfig& config);

/// With the libraries' paths made absolute, for a process that may change its working folder.
GpuConfig with_parts_anchored(GpuConfig config);

}  // namespace warpsim
