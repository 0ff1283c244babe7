#pragma once

#include <string>
#include <vector>

#include "config/gpu_config.h"
#include "isa/program.h"

namespace warpsim {

/// What the program uses that came after the chip's compute capability, each named once.
std::vector<std::string> features_newer_than(const ChipConfig& chip, const Program& program);

}  // namespace warpsim
