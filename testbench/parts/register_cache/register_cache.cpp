// A register file with a small cache for each warp. Results go into the cache, the oldest making
// room, and an operand that is found there needs no bank. The idea is that of Gebhart and others,
// "Energy-efficient mechanisms for managing thread context in throughput processors", ISCA 2011.
#include <warpsim/parts.h>

#include <algorithm>
#include <array>
#include <deque>
#include <vector>

namespace {

class CachedRegisterFile final : public warpsim::RegisterFilePart {
 public:
  static constexpr auto kParameters = std::to_array<warpsim::PartParameter>(
      {{"entries", 6, 0, 64, "Registers that each warp's cache holds"}});
  static constexpr auto kCounters = std::to_array<warpsim::PartCounter>({
      {"hits", "warp-wide operands", "Read from a cache"},
      {"bank_reads", "warp-wide operands", "Read from the banks"},
  });
  static constexpr auto kSignals = std::to_array<warpsim::PartSignal>({{"banks_read", 4}});

  explicit CachedRegisterFile(const Setup& setup)
      : RegisterFilePart(setup),
        entries_(setup.part.parameter("entries")),
        read_window_cycles_(setup.read_window_cycles),
        bank_free_cycles_(setup.banks),
        hits_(setup.part.counter("hits")),
        bank_reads_(setup.part.counter("bank_reads")),
        banks_read_(setup.part.signal("banks_read")) {}

 private:
  struct Warp {
    std::vector<warpsim::LaneValues> registers;
    uint32_t banked_count = 0;
    /// The numbers of those in its cache, the oldest first.
    std::deque<uint32_t> cached{};
  };

  tlm::tlm_sync_enum nb_transport_fw(Request& request, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    if (warps_.size() <= request.warp_slot) warps_.resize(request.warp_slot + 1);
    Warp& warp = warps_[request.warp_slot];
    if (request.kind == Request::Kind::kRead) {
      read(request, warp);
    } else if (request.kind == Request::Kind::kWrite) {
      for (size_t i = 0; i < request.registers.size(); ++i)
        write(warp, request.registers[i], request.values[i], request.lanes);
    } else {
      warp = {std::vector<warpsim::LaneValues>(request.count), request.banked_count};
    }
    return tlm::TLM_COMPLETED;
  }

  void read(Request& request, const Warp& warp) {
    uint64_t end = request.cycle + read_window_cycles_;
    uint32_t from_banks = 0;
    for (size_t i = 0; i < request.registers.size(); ++i) {
      const uint32_t number = request.registers[i];
      request.values[i] = warp.registers[number];
      if (number >= warp.banked_count || (i == 0 && request.guarded) || request.streamed) continue;
      if (std::ranges::count(warp.cached, number) != 0) {
        hits_.add();
        continue;
      }
      uint64_t& bank = bank_free_cycles_[(number + request.warp_slot) % bank_free_cycles_.size()];
      bank = std::max(bank, request.cycle) + 1;
      end = std::max(end, bank);
      ++from_banks;
    }
    bank_reads_.add(from_banks);
    banks_read_.set(from_banks);
    request.result_cycle = end - read_window_cycles_;
  }

  void write(Warp& warp, uint32_t number, const warpsim::LaneValues& values, uint32_t lanes) const {
    for (uint32_t lane = 0; lane < values.size(); ++lane) {
      if ((lanes >> lane & 1) != 0) warp.registers[number][lane] = values[lane];
    }
    if (number >= warp.banked_count) return;
    std::erase(warp.cached, number);
    warp.cached.push_back(number);
    if (warp.cached.size() > entries_) warp.cached.pop_front();
  }

  size_t entries_;
  uint64_t read_window_cycles_;
  std::vector<Warp> warps_;
  std::vector<uint64_t> bank_free_cycles_;
  warpsim::Part::Counter hits_;
  warpsim::Part::Counter bank_reads_;
  warpsim::Part::Signal banks_read_;
};

}  // namespace

WARPSIM_EXPORT_PART(RegisterFilePart, CachedRegisterFile)
