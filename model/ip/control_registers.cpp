#include "ip/control_registers.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "ip/register_map.h"

namespace warpsim {
namespace {

static_assert(std::endian::native == std::endian::little, "registers are copied as they lie");

/// Never zero, so that a driver that polls lets time pass.
constexpr double kAccessCycles = 8;
constexpr uint32_t kInterruptBits = registers::kDone | registers::kFault;

uint32_t coordinate(const Dim3& point, uint64_t byte_offset) {
  return std::array{point.x, point.y, point.z}[byte_offset / kWordBytes];
}

}  // namespace

ControlRegisters::ControlRegisters(const sc_core::sc_module_name& name, const ChipConfig& chip)
    : sc_module(name), chip_(chip), access_time_(kAccessCycles / chip.clock_mhz, sc_core::SC_US) {
  socket.bind(static_cast<tlm::tlm_fw_transport_if<>&>(*this));
  SC_METHOD(follow_reset);
  sensitive << reset;
  SC_METHOD(drive_interrupt);
  sensitive << interrupt_changed_;
}

bool ControlRegisters::take_command(uint32_t command, bool may_wait,
                                    const sc_core::sc_time& delay) {
  if (state_.status == registers::kBusy) {
    if (!may_wait || state_.queue.size() == registers::kQueueDepth) return false;
    state_.queue.push_back({command, state_.descriptor, sc_core::sc_time_stamp() + delay});
    return true;
  }
  // A fault stops the queue, even for a command that was written a moment too late to be dropped.
  if (may_wait && state_.status == registers::kFault) return true;
  state_.status = registers::kBusy;
  state_.results = {};
  on_doorbell(command, state_.descriptor, delay);
  return true;
}

void ControlRegisters::end_command(CommandResults results) {
  if (results.fault != registers::kNoFault) {
    state_.queue.clear();
  } else {
    ++state_.commands_done;
  }
  if (!state_.queue.empty()) {
    const Queued next = state_.queue.front();
    state_.queue.pop_front();
    const sc_core::sc_time& now = sc_core::sc_time_stamp();
    on_doorbell(next.command, next.descriptor, std::max(next.time, now) - now);
    return;
  }
  state_.status = results.fault == registers::kNoFault ? registers::kDone : registers::kFault;
  state_.interrupt_pending |= state_.status;
  state_.results = std::move(results);
  std::string& message = state_.results.message;
  if (message.size() >= registers::kMessageWindowBytes)
    message.replace(registers::kMessageWindowBytes - 4, std::string::npos, "...");
  interrupt_changed_.notify(sc_core::SC_ZERO_TIME);
}

void ControlRegisters::follow_reset() {
  in_reset_ = reset.read();
  if (!in_reset_) return;
  state_ = {};
  on_reset();
  interrupt_changed_.notify(sc_core::SC_ZERO_TIME);
}

void ControlRegisters::drive_interrupt() {
  interrupt.write((state_.interrupt_pending & state_.interrupt_enable) != 0);
}

void ControlRegisters::b_transport(Payload& payload, sc_core::sc_time& delay) {
  delay += access_time_;
  tlm::tlm_response_status status = check_place(payload);
  if (status == tlm::TLM_OK_RESPONSE) status = check_shape(payload);
  if (status == tlm::TLM_OK_RESPONSE && payload.is_read()) {
    read(payload.get_address(), payload.get_data_ptr(), payload.get_data_length());
  } else if (status == tlm::TLM_OK_RESPONSE) {
    status = write(payload.get_address(), payload.get_data_ptr(), payload.get_data_length(), delay);
  }
  payload.set_response_status(status);
}

tlm::tlm_sync_enum ControlRegisters::nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                                     sc_core::sc_time& delay) {
  if (phase != tlm::BEGIN_REQ)
    return phase == tlm::END_RESP ? tlm::TLM_COMPLETED : tlm::TLM_ACCEPTED;
  b_transport(payload, delay);
  return tlm::TLM_COMPLETED;
}

bool ControlRegisters::get_direct_mem_ptr(Payload& /*query*/, tlm::tlm_dmi& dmi) {
  dmi.set_start_address(0);
  dmi.set_end_address(registers::kSpanBytes - 1);
  dmi.allow_read_write();
  return false;
}

unsigned ControlRegisters::transport_dbg(Payload& payload) {
  if (check_place(payload) != tlm::TLM_OK_RESPONSE) return 0;
  const uint64_t offset = payload.get_address();
  const uint32_t bytes = payload.get_data_length();
  if (payload.is_read()) {
    read(offset, payload.get_data_ptr(), bytes);
    return bytes;
  }
  // A debug write may have no side effect.
  const uint64_t target = register_at(offset)->offset;
  if (target != registers::kDescriptor && target != registers::kCounterSelect) return 0;
  return write(offset, payload.get_data_ptr(), bytes, {}) == tlm::TLM_OK_RESPONSE ? bytes : 0;
}

void ControlRegisters::read(uint64_t offset, uint8_t* data, uint32_t bytes) const {
  const RegisterLayout& layout = *register_at(offset);
  const uint64_t skip = offset - layout.offset;
  if (layout.access != RegisterLayout::Access::kText) {
    const uint64_t value = value_of(layout.offset) >> (8 * skip);
    std::memcpy(data, &value, bytes);
    return;
  }
  std::string_view text = state_.results.message;
  if (layout.offset == registers::kCounterName) {
    const auto counter = selected_counter();
    text = counter != state_.results.counters.end() ? counter->first : std::string_view();
  }
  for (uint32_t i = 0; i < bytes; ++i)
    data[i] = skip + i < text.size() ? static_cast<uint8_t>(text[skip + i]) : 0;
}

uint64_t ControlRegisters::value_of(uint64_t offset) const {
  using namespace registers;
  const CommandResults& results = state_.results;
  if (offset >= kFaultBlock && offset < kVariableAddress) {
    if (!results.culprit) return kNoThread;
    return offset < kFaultThread ? coordinate(results.culprit->block, offset - kFaultBlock)
                                 : coordinate(results.culprit->thread, offset - kFaultThread);
  }
  // clang-format off
  switch (offset) {
    case kId:               return kIdValue;
    case kVersion:          return kVersionValue;
    case kSmCount:          return chip_.sms;
    case kClockMhz:         return chip_.clock_mhz;
    case kDescriptor:       return state_.descriptor;
    case kStatus:           return state_.status | (is_draining() ? uint32_t{kDraining} : 0);
    case kInterruptEnable:  return state_.interrupt_enable;
    case kInterruptPending: return state_.interrupt_pending;
    case kCycles:           return results.cycles;
    case kFaultKind:        return results.fault;
    case kMessageBytes:     return results.message.size();
    case kFaultAddress:     return results.fault_address;
    case kVariableAddress:  return results.variable.address;
    case kVariableBytes:    return results.variable.bytes;
    case kPrintedBytes:     return results.printed_bytes;
    case kCounterCount:     return results.counters.size();
    case kCommandsDone:     return state_.commands_done;
    case kCounterSelect:    return state_.counter_select;
    default:                break;
  }
  // clang-format on
  const auto counter = selected_counter();
  return counter != results.counters.end() ? counter->second : 0;
}

CounterValues::const_iterator ControlRegisters::selected_counter() const {
  const CounterValues& counters = state_.results.counters;
  return state_.counter_select < counters.size()
             ? std::next(counters.begin(), state_.counter_select)
             : counters.end();
}

tlm::tlm_response_status ControlRegisters::write(uint64_t offset, const uint8_t* data,
                                                 uint32_t bytes, const sc_core::sc_time& delay) {
  if (in_reset_) return tlm::TLM_GENERIC_ERROR_RESPONSE;
  uint32_t word = 0;
  std::memcpy(&word, data, sizeof word);
  switch (offset) {
    case registers::kDoorbell:
    case registers::kQueue:
      if (!take_command(word, offset == registers::kQueue, delay))
        return tlm::TLM_GENERIC_ERROR_RESPONSE;
      break;
    case registers::kInterruptEnable:
      state_.interrupt_enable = word & kInterruptBits;
      interrupt_changed_.notify(sc_core::SC_ZERO_TIME);
      break;
    case registers::kInterruptPending:
      state_.interrupt_pending &= ~word;
      interrupt_changed_.notify(sc_core::SC_ZERO_TIME);
      break;
    case registers::kCounterSelect:
      state_.counter_select = word;
      break;
    default:
      std::memcpy(
          reinterpret_cast<uint8_t*>(&state_.descriptor) + (offset - registers::kDescriptor), data,
          bytes);
  }
  return tlm::TLM_OK_RESPONSE;
}

}  // namespace warpsim
