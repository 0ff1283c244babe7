#pragma once

#include <cstdint>
#include <string>

#include "isa/lanes.h"
#include "isa/program.h"

namespace warpsim {

struct Dim3 {
  uint32_t x = 1;
  uint32_t y = 1;
  uint32_t z = 1;

  [[nodiscard]] uint64_t volume() const { return uint64_t{x} * y * z; }

  [[nodiscard]] uint64_t index_of(const Dim3& point) const {
    return (uint64_t{point.z} * y + point.y) * x + point.x;
  }

  /// The coordinates of element `index` of this extent, with x varying fastest.
  [[nodiscard]] Dim3 coordinates_of(uint64_t index) const {
    return {low_word(index % x), low_word(index / x % y), low_word(index / x / y)};
  }
};

/// Why a kernel stopped early. It is data, since an exception would end the SystemC kernel.
struct Fault {
  enum class Kind : uint8_t {
    // Silicon reports these too.
    kIllegalAddress,
    kMisalignedAddress,
    kStackOverflow,
    kAssertion,
    kTrap,
    kIllegalInstruction,
    // Silicon would hang or go on.
    kDeadlock,
    kCycleLimit,
    kInterrupted,
    /// Lanes from RTL gave a wrong result, or broke their protocol.
    kCoSimulation,
    /// A user's part broke its contract.
    kPolicy,
    /// The fault of another grid stopped it.
    kCancelled,
  };
  Kind kind{};
  /// kNoPc if no one thread is to blame.
  uint32_t pc = kNoPc;
  Dim3 block{};
  Dim3 thread{};
  Space space = Space::kGeneric;
  uint64_t address = 0;
  std::string detail{};
  /// The one that `pc` is in.
  const Program* program = nullptr;
};

/// Turns a fault that names the thread into that of a wgmma which reads beyond shared memory.
inline Fault as_bad_descriptor(Fault fault, uint32_t offset, uint32_t shared_bytes) {
  fault.kind = Fault::Kind::kIllegalInstruction;
  fault.detail = "a wgmma descriptor that reaches byte " + std::to_string(offset) +
                 " of a shared memory of " + std::to_string(shared_bytes);
  return fault;
}

/// Turns a fault that names the thread into that of an access to a block which is gone.
inline Fault as_missing_block(Fault fault, uint32_t rank) {
  fault.kind = Fault::Kind::kTrap;
  fault.detail = "an access to the shared memory of block " + std::to_string(rank) +
                 " of the cluster, which has exited";
  return fault;
}

/// Some lanes of a warp that had not ended when the kernel was stopped.
struct StuckLanes {
  Dim3 block;
  uint32_t warp = 0;
  LaneMask lanes = 0;
  uint32_t pc = 0;
  std::string waiting_for;
  bool awaits_other_path = false;
  bool spins = false;
};

}  // namespace warpsim
