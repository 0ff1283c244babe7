#pragma once

#include <tlm_utils/multi_passthrough_target_socket.h>
#include <tlm_utils/simple_initiator_socket.h>

#include <map>
#include <systemc>
#include <tlm>

namespace example {

/// Banks that each serve one access at a time, and take three times as long to change rows. The
/// data is in `storage`.
class BankedMemory final : public sc_core::sc_module {
 public:
  /// Each binding is a bank.
  tlm_utils::multi_passthrough_target_socket<BankedMemory> banks{"banks"};
  tlm_utils::simple_initiator_socket<BankedMemory> storage{"storage"};

  BankedMemory(const sc_core::sc_module_name& name, const sc_core::sc_time& access_time);

 private:
  struct Bank {
    sc_core::sc_time free_time;
    uint64_t open_row = 0;
  };

  void b_transport(int number, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  void end_of_simulation() override;

  sc_core::sc_time access_time_;
  std::map<int, Bank> banks_;
  uint64_t bytes_read_ = 0;
  uint64_t bytes_written_ = 0;
};

}  // namespace example
