#include "banked_memory.h"

#include <algorithm>
#include <iostream>
#include <utility>

namespace example {

BankedMemory::BankedMemory(const sc_core::sc_module_name& name, const sc_core::sc_time& access_time)
    : sc_module(name), access_time_(access_time) {
  banks.register_b_transport(this, &BankedMemory::b_transport);
}

void BankedMemory::b_transport(int number, tlm::tlm_generic_payload& payload,
                               sc_core::sc_time& delay) {
  constexpr uint64_t kBytesInRowOfAllBanks = 8192;
  storage->b_transport(payload, delay);
  (payload.is_read() ? bytes_read_ : bytes_written_) += payload.get_data_length();

  Bank& bank = banks_[number];
  const uint64_t row = payload.get_address() / kBytesInRowOfAllBanks;
  const bool hit = std::exchange(bank.open_row, row) == row;
  const sc_core::sc_time& now = sc_core::sc_time_stamp();
  bank.free_time = std::max(bank.free_time, now + delay) + access_time_ * (hit ? 1 : 3);
  delay = bank.free_time - now;
}

void BankedMemory::end_of_simulation() {
  std::cerr << "the banks served " << bytes_read_ << " bytes of reads and " << bytes_written_
            << " of writes\n";
}

}  // namespace example
