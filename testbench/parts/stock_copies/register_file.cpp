// The stock register file, as a part for registers.module.
#include <warpsim/parts.h>

#include <algorithm>
#include <vector>

namespace {

class RegisterFile final : public warpsim::RegisterFilePart {
 public:
  explicit RegisterFile(const Setup& setup)
      : RegisterFilePart(setup),
        read_ports_(setup.read_ports),
        read_window_cycles_(setup.read_window_cycles),
        banks_(setup.partitions, std::vector<uint64_t>(setup.banks)),
        collectors_(setup.schedulers, std::vector<uint64_t>(setup.operand_collectors)) {}

 private:
  struct Warp {
    std::vector<warpsim::LaneValues> registers;
    uint32_t banked_count = 0;
  };

  tlm::tlm_sync_enum nb_transport_fw(Request& request, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    if (warps_.size() <= request.warp_slot) warps_.resize(request.warp_slot + 1);
    Warp& warp = warps_[request.warp_slot];
    if (request.kind == Request::Kind::kRead) {
      read(request, warp);
    } else if (request.kind == Request::Kind::kWrite) {
      write(request, warp);
    } else {
      warp = {std::vector<warpsim::LaneValues>(request.count), request.banked_count};
    }
    return tlm::TLM_COMPLETED;
  }

  void read(Request& request, const Warp& warp) {
    std::vector<uint64_t>& banks = banks_[request.warp_slot % banks_.size()];
    const size_t turn = request.warp_slot / banks_.size();
    uint64_t end = request.cycle + 1;
    for (size_t i = 0; i < request.registers.size(); ++i) {
      const uint32_t number = request.registers[i];
      request.values[i] = warp.registers[number];
      if (number >= warp.banked_count || (i == 0 && request.guarded) || request.streamed) continue;
      uint64_t& reads = banks[(number + turn) % banks.size()];
      reads = std::max(reads, request.cycle * read_ports_) + 1;
      end = std::max(end, (reads + read_ports_ - 1) / read_ports_);
    }
    request.result_cycle = std::max(end, request.cycle + read_window_cycles_) - read_window_cycles_;

    std::vector<uint64_t>& collectors = collectors_[request.warp_slot % collectors_.size()];
    if (collectors.empty()) return;
    *std::ranges::min_element(collectors) = end;
    request.free_cycle = std::max(request.cycle, std::ranges::min(collectors));
  }

  static void write(const Request& request, Warp& warp) {
    for (size_t i = 0; i < request.registers.size(); ++i) {
      warpsim::LaneValues& kept = warp.registers[request.registers[i]];
      for (uint32_t lane = 0; lane < kept.size(); ++lane) {
        if ((request.lanes >> lane & 1) != 0) kept[lane] = request.values[i][lane];
      }
    }
  }

  uint64_t read_ports_;
  uint64_t read_window_cycles_;
  std::vector<Warp> warps_;
  /// By partition: when each bank is free, in cycles times its ports.
  std::vector<std::vector<uint64_t>> banks_;
  /// By scheduler: when each is free.
  std::vector<std::vector<uint64_t>> collectors_;
};

}  // namespace

WARPSIM_EXPORT_PART(RegisterFilePart, RegisterFile)
