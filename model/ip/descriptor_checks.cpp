#include "ip/descriptor_checks.h"

#include <fmt/format.h>

#include <bit>
#include <cstring>

#include "driver/diagnostics.h"
#include "ip/address_space.h"
#include "ip/loaded_module.h"
#include "ip/results.h"

namespace warpsim {
namespace {

using registers::Range;

// So that a descriptor of noise is refused, rather than read for hours.
constexpr uint64_t kMostPtxBytes = 64 << 20;
constexpr uint64_t kMostNameBytes = 64 << 10;
constexpr uint64_t kMostParameterBytes = 64 << 10;
/// The most that a struct of parameters is padded to.
constexpr uint32_t kParameterAlignment = 16;
constexpr uint64_t kHeapAlignment = 16;
constexpr uint64_t kMostTextures = 4096;
constexpr uint32_t kMostTexels = 1U << 28;

[[noreturn]] void refuse_descriptor(const std::string& reason) {
  throw CommandRefused(registers::kBadDescriptor, "descriptor: " + reason);
}

void check_range(const char* field, const Range& range, uint64_t most_bytes = kNever) {
  if (range.bytes > most_bytes)
    refuse_descriptor(
        fmt::format("{}.bytes is {}, but the most is {}", field, range.bytes, most_bytes));
  if (range.bytes != 0 && range.bytes - 1 > ~range.address)
    refuse_descriptor(fmt::format("{} runs past the last address", field));
}

void check_kernel_range(const char* field, const Range& range, uint64_t alignment) {
  if (range.bytes == 0) return;
  if (range.address % alignment != 0) {
    refuse_descriptor(
        fmt::format("{}.address is {:#x}, not a multiple of {}", field, range.address, alignment));
  }
  if (!kernels_reach(range)) {
    refuse_descriptor(fmt::format("{} is {} bytes at {:#x}, but {}", field, range.bytes,
                                  range.address, kReservedAddresses));
  }
}

bool overlap(const Range& a, const Range& b) {
  return a.bytes != 0 && b.bytes != 0 &&
         (a.address - b.address < b.bytes || b.address - a.address < a.bytes);
}

/// What is wrong with it, or null.
const char* flaw_of(const registers::Texture& given) {
  using namespace registers;
  const auto is_1_2_or_4 = [](uint32_t count) { return std::has_single_bit(count) && count <= 4; };
  const bool floats = given.channel == kFloatChannel;
  const bool normalized = (given.flags & kNormalizedValues) != 0;
  const uint64_t texel_bytes = uint64_t{given.channels} * given.channel_bytes;
  if (!is_1_2_or_4(given.channels) || !is_1_2_or_4(given.channel_bytes))
    return "channels and channel_bytes must be 1, 2 or 4";
  if (given.channel > kFloatChannel || (floats && given.channel_bytes == 1))
    return "no such channel";
  if (given.edges[0] > kBorder || given.edges[1] > kBorder) return "no such edge";
  if (given.flags >= 2 * kLinearFilter) return "flags has unknown bits";
  if (normalized && given.channel_bytes == 4) return "channels of 4 bytes cannot be normalized";
  if ((given.flags & kLinearFilter) != 0 && !floats && !normalized)
    return "only floats and normalized values can be filtered";
  if (given.width - 1 >= kMostTexels || given.height - 1 >= kMostTexels)
    return "width and height must be from 1 to 2^28";
  if (given.address == 0 || given.address % texel_bytes != 0 ||
      given.pitch_bytes % texel_bytes != 0)
    return "address and pitch_bytes must be multiples of a texel's size, and address not 0";
  if (given.height > 1 &&
      (given.pitch_bytes < given.width * texel_bytes || given.pitch_bytes >> 32 != 0))
    return "pitch_bytes must hold a row, and be under 2^32";
  return nullptr;
}

}  // namespace

std::map<uint64_t, Texture> checked_textures(std::span<const uint8_t> array) {
  std::map<uint64_t, Texture> textures;
  for (registers::Texture given; !array.empty(); array = array.subspan(sizeof given)) {
    std::memcpy(&given, array.data(), sizeof given);
    const uint64_t handle = textures.size() + 1;
    if (const char* flaw = flaw_of(given))
      refuse_descriptor(fmt::format("texture {}: {}", handle, flaw));
    textures[handle] = {
        .address = given.address,
        .pitch_bytes = given.pitch_bytes,
        .size = {given.width, given.height},
        .channels = given.channels,
        .channel_bytes = given.channel_bytes,
        .channel = static_cast<Texture::Channel>(given.channel),
        .edges = {static_cast<Texture::Edge>(given.edges[0]),
                  static_cast<Texture::Edge>(given.edges[1])},
        .border = given.border,
        .normalized_coordinates = (given.flags & registers::kNormalizedCoordinates) != 0,
        .normalized_values = (given.flags & registers::kNormalizedValues) != 0,
        .linear_filter = (given.flags & registers::kLinearFilter) != 0};
  }
  return textures;
}

void check_descriptor(const registers::Descriptor& descriptor, const GpuConfig& config) {
  if (descriptor.size != sizeof descriptor && descriptor.size != kShortDescriptorBytes) {
    refuse_descriptor(fmt::format("size is {}, but version {} of the GPU knows only {} and {}",
                                  descriptor.size, registers::kVersionValue, kShortDescriptorBytes,
                                  sizeof descriptor));
  }
  if (const uint32_t unknown =
          descriptor.flags & ~uint32_t{registers::kKeepVariables | registers::kCooperative})
    refuse_descriptor(fmt::format("flags has the unknown bits {:#x}", unknown));
  if (descriptor.ptx.bytes == 0) refuse_descriptor("ptx.bytes is 0");
  check_range("ptx", descriptor.ptx, kMostPtxBytes);
  check_range("name", descriptor.name, kMostNameBytes);
  check_range("parameters", descriptor.parameters, kMostParameterBytes);
  check_range("textures", descriptor.textures, kMostTextures * sizeof(registers::Texture));
  if (descriptor.textures.bytes % sizeof(registers::Texture) != 0)
    refuse_descriptor(
        fmt::format("textures.bytes is not a multiple of {}", sizeof(registers::Texture)));
  check_range("print", descriptor.print);
  check_kernel_range("variables", descriptor.variables, LoadedModule::kAlignment);
  check_kernel_range("heap", descriptor.heap, kHeapAlignment);
  if (descriptor.heap.bytes != 0 && descriptor.heap.address == 0)
    refuse_descriptor("heap.address is 0, which malloc returns for failure");
  if (overlap(descriptor.variables, descriptor.heap) ||
      overlap(descriptor.variables, descriptor.print) || overlap(descriptor.heap, descriptor.print))
    refuse_descriptor("variables, heap and print must not overlap");
  if (descriptor.stack_bytes > config.launch.max_local_bytes) {
    throw CommandRefused(
        registers::kOverLimit,
        fmt::format("stack_bytes: {}, but the limit on {} is {}", descriptor.stack_bytes,
                    config.gpu.name, config.launch.max_local_bytes));
  }
}

LaunchShape checked_shape(const registers::Descriptor& descriptor, const Program& program,
                          const GpuConfig& config) {
  const auto refuse = [&program](registers::FaultKind kind, const std::string& reason) {
    throw CommandRefused(kind, fmt::format("kernel {} was not launched: {}",
                                           short_kernel_name(program.name), reason));
  };
  if (descriptor.parameters.bytes < program.parameter_bytes ||
      descriptor.parameters.bytes > round_up(program.parameter_bytes, kParameterAlignment)) {
    refuse(registers::kBadDescriptor,
           fmt::format("it takes {} bytes of parameters, but parameters.bytes is {}",
                       program.parameter_bytes, descriptor.parameters.bytes));
  }
  if (program.uses_heap && descriptor.heap.bytes == 0)
    refuse(registers::kBadDescriptor, "it calls malloc or free, but heap.bytes is 0");

  const auto extent = [](const std::array<uint32_t, 3>& size) {
    return Dim3{size[0], size[1], size[2]};
  };
  const LaunchShape shape{extent(descriptor.grid), extent(descriptor.block),
                          descriptor.dynamic_shared_bytes,
                          (descriptor.flags & registers::kCooperative) != 0};
  if (const auto refusal = check_launch(config, program, shape, "Gpu::Limits::kRelaxed"))
    refuse(registers::kOverLimit, refusal->reason);
  return shape;
}

}  // namespace warpsim
