#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace warpsim {

/// Registers a thread, by the function's symbol.
using CubinRegisters = std::map<std::string, uint32_t>;

/// What NVIDIA's assembler gave each function of a cubin. Throws InputError if it is damaged.
CubinRegisters read_cubin_registers(const std::string& cubin);

/// The PTX that -lineinfo or -G keeps in a cubin, for each file that was linked into it. It lacks
/// the source lines. Throws InputError if the cubin is damaged.
std::vector<std::string> read_cubin_ptx(const std::string& cubin);

/// The 75 of the compute_75 that it was assembled from. Nothing if it is damaged or does not say.
std::optional<uint32_t> read_cubin_source(const std::string& cubin);

}  // namespace warpsim
