#pragma once

#include "hardware/sm/parts/part_bridge.h"
#include "hardware/sm/registers/register_file.h"
#include "support/pool.h"
#include "warpsim/register_file_part.h"

namespace warpsim {

/// Has a user's RegisterFilePart overrule the stock file. That works beside it, to check it and to
/// take over if it is dismissed.
class PartRegisters {
 public:
  /// `stock` must grant no DMI.
  PartRegisters(RegisterFile& stock, ClockDomain& domain, uint32_t sm, const LoadedPart& part,
                const GpuConfig& config);

 private:
  struct Job : RegisterRequest {
    uint32_t scheduler = 0;
    std::vector<uint32_t> numbers;
    std::vector<LaneValues> rows;
  };

  void overrule(RegisterAccess& access, Cycle asked);
  void read(RegisterAccess& access, Job& job);
  void compare_with_stock(const RegisterAccess& access, const Job& job, bool is_free);
  tlm::tlm_sync_enum send(Job& job, RegisterRequest::Kind kind);

  RegisterFile& stock_;
  uint32_t schedulers_;
  LockStep lock_step_;
  Pool<Job> jobs_;
  BridgeTo<RegisterFilePart> bridge_;
};

}  // namespace warpsim
