#include "ip/register_map.h"

#include <algorithm>
#include <array>

#include "warpsim/registers.h"

namespace warpsim {

const RegisterLayout* register_at(uint64_t offset) {
  using namespace registers;
  using enum RegisterLayout::Access;
  static constexpr auto kLayouts = std::to_array<RegisterLayout>({
      {kId, 4, kRead},
      {kVersion, 4, kRead},
      {kSmCount, 4, kRead},
      {kClockMhz, 4, kRead},
      {kDescriptor, 8, kReadWrite},
      {kDoorbell, 4, kWrite},
      {kStatus, 4, kRead},
      {kInterruptEnable, 4, kReadWrite},
      {kInterruptPending, 4, kReadWrite},
      {kCycles, 8, kRead},
      {kFaultKind, 4, kRead},
      {kMessageBytes, 4, kRead},
      {kFaultAddress, 8, kRead},
      {kFaultBlock, 4, kRead},
      {kFaultBlock + 4, 4, kRead},
      {kFaultBlock + 8, 4, kRead},
      {kFaultThread, 4, kRead},
      {kFaultThread + 4, 4, kRead},
      {kFaultThread + 8, 4, kRead},
      {kVariableAddress, 8, kRead},
      {kVariableBytes, 8, kRead},
      {kPrintedBytes, 8, kRead},
      {kCounterCount, 4, kRead},
      {kCounterSelect, 4, kReadWrite},
      {kCounterValue, 8, kRead},
      {kQueue, 4, kWrite},
      {kCommandsDone, 4, kRead},
      {kCounterName, kCounterNameWindowBytes, kText},
      {kMessage, kMessageWindowBytes, kText},
  });
  for (const RegisterLayout& layout : kLayouts) {
    if (offset - layout.offset < layout.bytes) return &layout;
  }
  return nullptr;
}

tlm::tlm_response_status check_place(const tlm::tlm_generic_payload& payload) {
  using enum RegisterLayout::Access;
  const RegisterLayout* layout = register_at(payload.get_address());
  if (layout == nullptr) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  const uint64_t skip = payload.get_address() - layout->offset;
  const uint32_t bytes = payload.get_data_length();
  const uint32_t unit = layout->access == kText ? 1 : 4;
  if (skip % unit != 0) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  if (bytes == 0 || bytes % unit != 0 || bytes > layout->bytes - skip)
    return tlm::TLM_BURST_ERROR_RESPONSE;
  const bool writable = layout->access == kWrite || layout->access == kReadWrite;
  const bool allowed =
      payload.is_write() ? writable : payload.is_read() && layout->access != kWrite;
  return allowed ? tlm::TLM_OK_RESPONSE : tlm::TLM_COMMAND_ERROR_RESPONSE;
}

tlm::tlm_response_status check_shape(const tlm::tlm_generic_payload& payload) {
  // Many initiators leave the width at 0, and mean no streaming by it.
  if (payload.get_streaming_width() != 0 &&
      payload.get_streaming_width() < payload.get_data_length())
    return tlm::TLM_BURST_ERROR_RESPONSE;
  const uint8_t* enables = payload.get_byte_enable_ptr();
  if (enables == nullptr) return tlm::TLM_OK_RESPONSE;
  const uint32_t count = std::min(payload.get_byte_enable_length(), payload.get_data_length());
  const bool all = count != 0 && std::count(enables, enables + count, TLM_BYTE_ENABLED) == count;
  return all ? tlm::TLM_OK_RESPONSE : tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
}

}  // namespace warpsim
