#pragma once

#include <array>

#include "execution/launch.h"

namespace warpsim {

/// Whatever makes the memory accesses of some warps: a load/store unit, or a functional runner.
class Accessor {
 public:
  /// For before a grid's first access, since regions go away while none runs.
  void forget_regions() { recent_regions_ = {}; }

  /// The region whose backed bytes hold the address, or null.
  const Region* region_of(const Instruction& instruction, uint64_t address) {
    // An instruction nearly always reaches the same one as last time.
    const Region*& recent =
        recent_regions_[reinterpret_cast<uintptr_t>(&instruction) / sizeof instruction % kRecent];
    if (recent == nullptr || address - recent->address >= recent->backed_bytes) [[unlikely]]
      recent = launch().memory->find(address);
    return recent;
  }

  /// The caller may add to it.
  Fault& raise(Fault::Kind kind, const Instruction& instruction, uint32_t lane) {
    return fault = launch().fault_of(kind, warp, instruction, lane);
  }
  /// Raises the fault of an instruction that cannot be run, and returns false.
  bool reject(const Instruction& instruction, uint32_t lane, std::string reason) {
    raise(Fault::Kind::kIllegalInstruction, instruction, lane).detail = std::move(reason);
    return false;
  }
  /// The same for an address.
  bool reject(Fault::Kind kind, const Instruction& instruction, uint32_t lane, Space space,
              uint64_t address) {
    raise(kind, instruction, lane).space = space;
    fault.address = address;
    return false;
  }
  /// Makes the fault just raised a near miss.
  void let_fault_pass() {
    if (!log.near_miss || stamp() < log.near_miss->first) log.near_miss.emplace(stamp(), fault);
  }
  [[nodiscard]] KernelLog::Stamp stamp() const { return {cycle, warp.sm}; }
  [[nodiscard]] const Launch& launch() const { return *warp.launch; }

  /// Who makes the present access, and when.
  WarpId warp;
  Cycle cycle = 0;
  KernelLog log;
  /// The last that it raised.
  Fault fault;

 private:
  static constexpr size_t kRecent = 16;

  std::array<const Region*, kRecent> recent_regions_{};
};

}  // namespace warpsim
