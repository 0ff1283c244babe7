#include "execution/services.h"

#include <fmt/format.h>

namespace warpsim {
namespace {

uint64_t pointer_operand(const Operands& operands, size_t first_row, uint32_t lane) {
  return join_words((*operands.sources[first_row])[lane], (*operands.sources[first_row + 1])[lane]);
}

std::string describe_assertion(const DeviceReader& read, const Operands& operands, uint32_t lane) {
  return fmt::format("`{}` at {}:{}", read_device_string(read, pointer_operand(operands, 0, lane)),
                     read_device_string(read, pointer_operand(operands, 2, lane)),
                     (*operands.sources[4])[lane]);
}

}  // namespace

const uint8_t* ServiceMemory::locate(const WarpId& warp, uint32_t lane, uint64_t address,
                                     uint32_t bytes) const {
  const Launch& launch = *warp.launch;
  const auto [space, offset] = seen_from(warp, split_generic(address));
  const uint64_t end = offset + bytes;
  switch (space) {
    case Space::kParameter:
      return end <= launch.program->parameter_bytes ? &launch.parameters[offset] : nullptr;
    case Space::kShared:
      return end <= launch.shared_bytes() ? shared(offset, bytes) : nullptr;
    case Space::kLocal:
      return end <= launch.local_bytes && offset % bytes == 0 ? local.at(lane, low_word(offset))
                                                              : nullptr;
    default:
      return global(address, bytes);
  }
}

bool call_service(Accessor& accessor, const Instruction& instruction, const Operands& operands,
                  LaneMask lanes, const ServiceMemory& memory) {
  for (const uint32_t lane : Bits(lanes)) {
    const DeviceReader read = [&, lane](uint64_t address, uint32_t bytes) {
      return memory.locate(accessor.warp, lane, address, bytes);
    };
    try {
      if (instruction.operation.opcode == Opcode::kAssertFailed) {
        std::string detail = describe_assertion(read, operands, lane);
        accessor.raise(Fault::Kind::kAssertion, instruction, lane).detail = std::move(detail);
        return false;
      }
      PrintedText printed = format_device_printf(read, pointer_operand(operands, 0, lane),
                                                 pointer_operand(operands, 2, lane));
      accessor.log.printed.emplace(accessor.stamp(), std::move(printed.text));
      (*operands.destinations[0])[lane] = printed.arguments;
    } catch (const UnreadableAddress& unreadable) {
      Fault& fault = accessor.raise(Fault::Kind::kIllegalAddress, instruction, lane);
      fault.space = Space::kGlobal;
      fault.address = unreadable.address;
      return false;
    }
  }
  return true;
}

}  // namespace warpsim
