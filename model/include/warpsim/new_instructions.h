#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "part.h"

namespace warpsim {

/// An instruction that PTX lacks. It is written `spelling result, source, ...;`.
struct NewInstruction {
  enum class Type : uint8_t { kU32, kF32, kU64, kF64 };
  /// kCustom is a unit of its own, which only new instructions use.
  enum class Unit : uint8_t { kSp, kSfu, kFp64, kCustom };

  /// As "gelu.f32". Its first word must be none of PTX's.
  std::string spelling;
  Type result{};
  /// At most six words in all.
  std::vector<Type> sources;
  /// One thread's result, from the bits of its sources. It must keep no state, since any host
  /// thread may call it.
  uint64_t (*meaning)(std::span<const uint64_t> sources) noexcept = nullptr;
  Unit unit = Unit::kCustom;
  /// A warp holds the unit for 32 / width cycles a pass.
  uint32_t passes = 1;
  uint32_t latency_cycles = 0;
};

/// A part that defines some. It is made whenever they are needed, and has parameters but no
/// counters or signals. The manual is reference/modules.md.
class [[gnu::visibility("default")]] NewInstructions {
 public:
  struct Setup {
    Part& part;
  };

  virtual ~NewInstructions() = default;
  [[nodiscard]] virtual std::vector<NewInstruction> definitions() const = 0;
};

}  // namespace warpsim
