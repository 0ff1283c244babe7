#pragma once

#include <map>
#include <span>

#include "config/gpu_config.h"
#include "driver/launch_limits.h"
#include "isa/texture.h"
#include "warpsim/registers.h"

// Each of these throws CommandRefused for what is wrong.
namespace warpsim {

/// That of version 2, which ends before `textures`.
inline constexpr uint32_t kShortDescriptorBytes = 144;

/// By their handles.
std::map<uint64_t, Texture> checked_textures(std::span<const uint8_t> array);

/// What can be told before the PTX has been read.
void check_descriptor(const registers::Descriptor& descriptor, const GpuConfig& config);

/// The descriptor against its kernel, and both against the chip.
LaunchShape checked_shape(const registers::Descriptor& descriptor, const Program& program,
                          const GpuConfig& config);

}  // namespace warpsim
