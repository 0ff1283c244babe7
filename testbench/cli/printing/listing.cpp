#include "cli/printing/listing.h"

#include <fmt/format.h>
#include <optional>
#include "driver/diagnostics.h"
#include "isa/disassembly.h"
#include "loader/fat_binary.h"

namespace warpsim::cli {
namespace {

std::string latency_text(const Instruction& instruction, const GpuConfig& config) {
  if (!is_memory(instruction.operation.opcode)) return std::to_string(instruction.latency_cycles);
  if (instruction.destination_count == 0) return "-";
  if (instruction.access.space == Space::kShared)
    return fmt::format("{}+", config.shared.latency_cycles);
  const bool constant =
      instruction.access.space == Space::kConstant || instruction.access.space == Space::kParameter;
  return constant ? fmt::format("{}+", config.lsu.constant_latency_cycles) : "memory";
}

std::string cost_text(const Instruction& instruction, const GpuConfig& config) {
  const bool accesses = is_memory(instruction.operation.opcode);
  const SmConfig& sm = config.sm;
  const auto index = static_cast<size_t>(instruction.unit);
  // By Unit.
  const uint32_t sps = sm.lane_group_width;
  const std::array<uint32_t, kUnitCount> widths{
      sps, sm.sfu_lanes, sm.fp64_lanes, config.lsu.lanes, sm.integer_lanes, kWarpSize, sps,
      sps, sps,          sps,           sm.custom_lanes,  kWarpSize};
  const uint32_t held =
      kWarpSize / (accesses ? config.lsu.lanes : widths[index]) * instruction.passes +
      instruction.extra_cycles;
  return fmt::format("{:<7}{:>5}{:>9}", kUnitNames[index], held, latency_text(instruction, config));
}

}  // namespace

std::string list_program(const Program& program, const GpuConfig& config, SourceLines& lines) {
  std::string text = fmt::format(
      "{} on {}: {} instructions, {} registers, {} bytes shared, {} bytes local\n{:>6}  {:<52}{}\n",
      kernel_name(program.name), config.gpu.name, program.length, program.registers,
      program.static_shared_bytes, program.local_bytes, "pc", "instruction",
      "unit   issue  latency");
  std::optional<uint32_t> shown;
  for (uint32_t pc = 0; pc < program.length; ++pc) {
    const Instruction& instruction = program.code[pc];
    const std::string& origin = program.origins[instruction.origin];
    // Compilers give no line to some of what they hoist, and PTX that is in no file says nothing.
    if (instruction.origin != shown && !origin.starts_with(kEmbeddedPtx)) {
      shown = instruction.origin;
      const std::string line = lines.text_at(origin);
      text += fmt::format("// {}{}{}\n", origin.substr(origin.rfind('/') + 1),
                          line.empty() ? "" : ": ", line);
    }
    text += fmt::format("{:>6}  {:<51} {}\n", pc, disassemble(program, pc),
                        cost_text(instruction, config));
  }
  return text;
}

}  // namespace warpsim::cli
