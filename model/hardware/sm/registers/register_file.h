#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "config/gpu_config.h"
#include "hardware/engine/clock_domain.h"
#include "hardware/protocol/sm_payloads.h"
#include "hardware/protocol/sockets.h"

namespace warpsim {

/// Banked storage for the registers of all resident warps. Register r of warp slot w lies in bank
/// (r + w) mod banks; in a partitioned SM, w and the banks count within the warp's partition. A
/// bank reads an operand a cycle through each read port, and has a write port of its own.
class RegisterFile final : public sc_core::sc_module, private Target<RegisterAccess> {
 public:
  CommonTargetSocket<RegisterAccess> schedulers{"schedulers"};

  /// Whether it grants DMI changes only the host's time.
  RegisterFile(const sc_core::sc_module_name& name, ClockDomain& domain, uint32_t sm_index,
               const GpuConfig& config, bool grants_dmi);

  /// For when its SM has been idle.
  void open();

  /// If set, it is given each access once that is served, and may change a read's answer. `asked`
  /// is the cycle that the access had at first.
  std::function<void(RegisterAccess&, Cycle asked)> overrule;
  /// For a read whose free_cycle that has made kNever.
  void release(uint32_t scheduler, Cycle free_cycle);

 private:
  struct BankRange {
    Cycle* first;
    uint32_t turn;
  };

  struct Slot {
    std::vector<Row> rows;
    /// Rows from here on, such as predicates, lie in no bank.
    uint32_t banked_rows = 0;
  };

  void b_transport(RegisterAccess& access, sc_core::sc_time& delay) override;
  bool get_direct_mem_ptr(RegisterAccess& access, tlm::tlm_dmi& dmi) override;
  unsigned transport_dbg(RegisterAccess& access) override;

  [[nodiscard]] Row* rows_of(const RegisterAccess& access) {
    return slots_[access.warp_slot].rows.data();
  }
  /// When the bank is free, in cycles times its read ports.
  [[nodiscard]] Cycle& bank_of(uint32_t row, const BankRange& range) const {
    return range.first[(row + range.turn) & bank_mask_];
  }
  /// Returns when the read ends.
  static Cycle book(Cycle& bank, Cycle start) { return bank = std::max(bank, start) + 1; }
  void note_conflict(RegisterAccess& access, Cycle asked);
  Cycle take_collector(const RegisterAccess& access, Cycle end);
  void count(const IssueRecord& record) {
    reads_ += record.banked_read_count;
    writes_ += record.banked_write_count;
  }
  [[gnu::noinline]] void serve_rare(RegisterAccess& access);
  void clear(const RegisterAccess& access);
  void read(RegisterAccess& access);
  void take_turn(RegisterAccess& access);
  void copy_out(const RegisterAccess& access);
  void write(const RegisterAccess& access);

  const Probe& probe_;
  uint32_t bank_mask_;
  uint32_t read_window_cycles_;
  /// The usual read needs no more than its banks.
  bool plain_ = false;
  /// A warp has come that may need turn_cycles_.
  bool takes_turns_ = false;
  /// The issue interval, if an FP64 instruction needs every scheduler's ports for one. Else 0.
  uint32_t turn_cycles_;
  Cycle last_turn_end_ = 0;
  Cycle fp64_turn_end_ = 0;
  /// By warp slot.
  std::vector<BankRange> ranges_;
  std::vector<Cycle> bank_free_cycles_;
  uint64_t reads_ = 0;
  uint64_t writes_ = 0;
  uint64_t conflict_cycles_ = 0;

  uint32_t sm_;
  uint32_t partitions_;
  uint32_t read_ports_;
  uint32_t collectors_;
  /// By scheduler, when each of its operand collectors is free.
  std::vector<Cycle> collector_free_cycles_;
  bool grants_dmi_;
  std::vector<Slot> slots_;
};

}  // namespace warpsim
