#include "isa/services.h"

#include <fmt/format.h>

#include "isa/device_printf.h"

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

bool call_service(Warp& warp, const Instruction& instruction, const Operands& operands,
                  LaneMask lanes, Cycle cycle) {
  for (const uint32_t lane : Bits(lanes)) {
    const DeviceReader read = [&warp, lane](uint64_t address, uint32_t bytes) {
      return locate_generic(warp, lane, address, bytes);
    };
    try {
      if (instruction.operation.opcode == Opcode::kAssertFailed) {
        std::string detail = describe_assertion(read, operands, lane);
        warp.raise(Fault::Kind::kAssertion, instruction, lane).detail = std::move(detail);
        return false;
      }
      PrintedText printed = format_device_printf(read, pointer_operand(operands, 0, lane),
                                                 pointer_operand(operands, 2, lane));
      warp.launch().services->printed.emplace(DeviceServices::Stamp{cycle, warp.place().sm},
                                              std::move(printed.text));
      (*operands.destinations[0])[lane] = printed.arguments;
    } catch (const UnreadableAddress& unreadable) {
      Fault& fault = warp.raise(Fault::Kind::kIllegalAddress, instruction, lane);
      fault.space = Space::kGlobal;
      fault.address = unreadable.address;
      return false;
    }
  }
  return true;
}

bool read_texture(Warp& warp, const Instruction& instruction, const Operands& operands,
                  LaneMask lanes, ResolvedAccess& access) {
  const Launch& launch = warp.launch();
  const auto dimensions = static_cast<uint32_t>(instruction.source_count - kFirstDataSource);
  access.global = 0;
  for (const uint32_t lane : Bits(lanes)) {
    const auto found = launch.services->textures.find(pointer_operand(operands, 0, lane));
    const uint8_t* texels =
        found == launch.services->textures.end()
            ? nullptr
            : launch.memory->locate(found->second.address, found->second.bytes());
    if (texels == nullptr) {
      warp.raise(Fault::Kind::kIllegalInstruction, instruction, lane).detail =
          "the texture object, or its memory, does not exist";
      return false;
    }
    const uint32_t x = (*operands.sources[kFirstDataSource])[lane];
    const uint32_t y = dimensions == 2 ? (*operands.sources[kFirstDataSource + 1])[lane] : 0;
    const Sample sample =
        is_float(instruction.operation.source_type)
            ? sample_texture(found->second, texels,
                             {std::bit_cast<float>(x), std::bit_cast<float>(y)})
            : fetch_texel(found->second, texels, static_cast<int32_t>(x), static_cast<int32_t>(y));
    for (size_t i = 0; i < sample.value.size(); ++i)
      (*operands.destinations[i])[lane] = sample.value[i];
    access.addresses[lane] = sample.address / kWordBytes * kWordBytes;
    if (sample.address != 0) access.global |= lane_bit(lane);
  }
  return true;
}

}  // namespace warpsim
