#pragma once

#include <systemc>
#include <vector>

#include "config/gpu_config.h"
#include "hardware/engine/link.h"
#include "hardware/memory/address_map.h"
#include "hardware/protocol/grid_payloads.h"
#include "hardware/protocol/memory_request.h"
#include "hardware/protocol/sockets.h"

namespace warpsim {

/// Times copies and fills, and sends their lines to the DRAM channels, past L2. It does the latter
/// only while a grid is on the chip: at other times they would meet nothing.
class CopyEngine final : public sc_core::sc_module, private Clocked, private Target<MemoryCopy> {
 public:
  TargetSocket<MemoryCopy> host{"host"};
  /// Called in the barrier stage, just before the host is.
  std::function<void(const MemoryCopy&)> on_end;
  /// By partition.
  std::vector<InboxAddress<MemoryRequest>> ports;
  Inbox<MemoryRequest> answers{*this};

  /// It works in `domain`, of the front, and answers the host from `barrier`.
  CopyEngine(const sc_core::sc_module_name& name, ClockDomain& domain, ClockDomain& barrier,
             const GpuConfig& config);

  /// For the barrier stage.
  void note_grids(bool any, Cycle cycle);

 private:
  /// The start of a copy, or else news of the grids.
  struct Order {
    Cycle cycle = 0;
    MemoryCopy* copy = nullptr;
    bool any_grid = false;
  };
  struct Ending {
    Cycle cycle = 0;
    MemoryCopy* copy = nullptr;
  };

  /// A copy in progress. Its lines are due at even steps from `origin`, which a stall moves on.
  struct Flow {
    MemoryCopy* copy = nullptr;
    Cycle origin = 0;
    uint64_t lines = 0;
    uint64_t sent = 0;
    uint64_t unanswered = 0;
    uint64_t most_unanswered = 0;

    /// From `origin` until a line is due.
    [[nodiscard]] Cycle offset_of(uint64_t line) const;
    [[nodiscard]] bool stalled() const { return unanswered >= most_unanswered; }
  };

  tlm::tlm_sync_enum nb_transport_fw(MemoryCopy& copy, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  Cycle tick(Cycle cycle) override;
  void obey(const Order& order);
  void take_answer(const MemoryRequest& answer);
  Cycle advance(Flow& flow, Cycle cycle);
  void send_line(Flow& flow, Cycle cycle);
  Cycle answer_host(Cycle cycle);

  AddressMap map_;
  Cycle link_cycles_;
  Inbox<Order> orders_{*this};
  Link<MemoryRequest> lines_;
  std::vector<Flow> flows_;
  bool sends_lines_ = false;

  Ticker answerer_;
  Link<Ending> to_answerer_;
  Inbox<Ending> endings_{answerer_};
  /// These two are as the host's side knows them.
  uint32_t copies_ = 0;
  bool any_grid_ = false;
};

}  // namespace warpsim
