#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>

#include "ip/direct_memory.h"
#include "probe/counters.h"
#include "support/pool.h"
#include "support/units.h"

namespace warpsim {

/// The GPU's one initiator on a platform's bus. It makes transfers in order, a line at a time, by
/// DMI where that is granted and by the base protocol where not. They may end in any order.
class BusMaster final : public sc_core::sc_module,
                        private tlm::tlm_bw_transport_if<>,
                        private tlm::tlm_mm_interface {
 public:
  struct Error {
    tlm::tlm_command command;
    uint64_t address;
    size_t bytes;
    std::string response;
  };
  using Done = std::function<void()>;

  tlm::tlm_initiator_socket<> socket{"socket"};

  SC_HAS_PROCESS(BusMaster);
  explicit BusMaster(const sc_core::sc_module_name& name);

  /// `data` must live until `done` is called, which is never from within these calls.
  void read(uint64_t address, std::span<uint8_t> data, Done done);
  void write(uint64_t address, std::span<uint8_t> data, Done done);

  /// The bytes themselves, if DMI allows both to read and to write them. Use them at once.
  uint8_t* reach(uint64_t address, uint32_t bytes);
  /// For how long transactions have been outstanding with no answer to any.
  [[nodiscard]] sc_core::sc_time silence() const;

  /// From now on transfers end without moving anything, once what was sent has been answered. An
  /// error response does the same, so that nothing computed from a failed read is ever stored.
  void halt();
  /// For when no transfer is under way.
  void resume();
  [[nodiscard]] bool halted() const { return halted_; }
  /// The error response that halted it, if one did.
  [[nodiscard]] const std::optional<Error>& error() const { return error_; }
  std::function<void()> on_error;

  Counters counters;

 private:
  struct Transfer {
    tlm::tlm_command command;
    /// These two are of what has not been sent.
    uint64_t address;
    std::span<uint8_t> data;
    Done done;
    size_t pieces_under_way = 0;
  };
  struct Transaction;
  struct Piece {
    std::shared_ptr<Transfer> transfer;
    uint64_t address = 0;
    std::span<uint8_t> data;
    Transaction* transaction = nullptr;
  };
  /// It has its own copy of the data, since a target may hold it beyond the response.
  struct Transaction : tlm::tlm_generic_payload {
    Piece piece;
    std::array<uint8_t, kLineBytes> data{};
  };

  tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  void invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) override;
  void free(tlm::tlm_generic_payload* payload) override;

  void queue(Transfer transfer);
  void advance();
  bool start_next_piece();
  Piece cut_piece(size_t bytes);
  void send(Piece piece);
  void note_phase(Transaction& transaction, bool responded, const sc_core::sc_time& delay);
  void land(const Piece& piece);

  DirectMemory direct_{socket};
  Pool<Transaction> transactions_;
  std::deque<std::shared_ptr<Transfer>> waiting_;
  /// By the time at which they end.
  std::multimap<sc_core::sc_time, Piece> landing_;
  /// The request exclusion rule: none is sent before the last has had END_REQ, at `free_time_`.
  Transaction* unaccepted_ = nullptr;
  sc_core::sc_time free_time_;
  size_t unanswered_ = 0;
  sc_core::sc_time last_heard_;
  sc_core::sc_event wake_;
  bool halted_ = false;
  std::optional<Error> error_;

  uint64_t reads_ = 0;
  uint64_t writes_ = 0;
  uint64_t direct_accesses_ = 0;
};

}  // namespace warpsim
