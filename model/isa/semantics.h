#pragma once

#include <array>
#include <cstddef>

#include "config/gpu_config.h"
#include "isa/lanes.h"
#include "isa/operation.h"

namespace warpsim {

inline constexpr size_t kMaxSources = 6;
inline constexpr size_t kMaxDestinations = 4;

struct MatrixTiles;

/// The rows that one instruction of one warp reads and writes. They may overlap. If they are
/// IssueRecord::gathered, the first source and the first destination each begin a range with all.
struct Operands {
  std::array<Row*, kMaxDestinations> destinations{};
  std::array<const Row*, kMaxSources> sources{};
  /// For a collective: the lanes whose values take part.
  LaneMask peers = 0;
  /// For a wgmma: what it reads of shared memory.
  const MatrixTiles* tiles = nullptr;
};

/// Computes an operation for the lanes of a mask, and leaves the other lanes as they are.
using Routine = void (*)(const Operation&, const Operands&, LaneMask);

enum class HostPath : uint8_t { kPortable, kVector };

/// kVector if this processor has AVX2 and FMA. Both paths give the same bits.
HostPath best_host_path();

/// One row of the instruction table: the definition of an opcode for some types and modifiers.
struct Form {
  Opcode opcode;
  TypeSet types;
  CostClass cost;
  /// Indexed by HostPath.
  std::array<Routine, 2> routines;
  uint16_t accepted_modifiers = 0;
  TypeSet source_types = types;

  [[nodiscard]] Routine routine(HostPath path) const { return routines[static_cast<size_t>(path)]; }
};

/// The first form that covers the operation, or null if warpsim does not define it.
const Form* find_form(const Operation& operation);

}  // namespace warpsim
