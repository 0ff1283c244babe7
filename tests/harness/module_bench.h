#pragma once

#include <gmock/gmock.h>

#include <map>
#include <vector>

#include "config/load.h"
#include "execution/operands.h"
#include "hardware/engine/engine.h"
#include "hardware/protocol/sm_payloads.h"
#include "hardware/protocol/sockets.h"
#include "host/systemc_context.h"

// For testing one module alone, with stubs on its sockets.
namespace warpsim::test {

/// A fresh SystemC kernel, and a clock domain that keeps in step with its time. Modules that a test
/// makes are gone before these.
class ModuleBench : public testing::Test {
 protected:
  void elaborate() const { context_.elaborate(); }
  void run_until(Cycle cycle) { sc_core::sc_start(engine_.clock().delay_until(cycle)); }
  [[nodiscard]] uint64_t counter(const std::string& name) {
    engine_.collect_counters();
    return domain_.probe.counters.totals().at(name);
  }

  SystemcContext context_;
  Engine engine_{"engine", Clock(1000), {.talks_within_sides = true}};
  ClockDomain domain_{engine_, ClockDomain::Stage::kFront};
  const GpuConfig tesla_ = load_config("gtx280");
  const GpuConfig fermi_ = load_config("gtx480");
};

/// An initiator of one of warpsim's own protocols, which notes the phases that it is called back
/// with.
template <class Payload>
struct StubInitiator final : sc_core::sc_module, Initiator<Payload> {
  explicit StubInitiator(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.bind(*this);
  }

  tlm::tlm_sync_enum nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& /*delay*/) override {
    calls.emplace_back(phase, payload);
    return tlm::TLM_COMPLETED;
  }

  void send(Payload& payload) {
    sc_core::sc_time delay;
    socket->b_transport(payload, delay);
  }

  InitiatorSocket<Payload> socket{"socket"};
  std::vector<std::pair<tlm::tlm_phase, Payload>> calls;
};

/// A target that notes what it is sent, after `behaviour` has acted on it.
template <class Payload>
struct StubTarget final : sc_core::sc_module, Target<Payload> {
  explicit StubTarget(const sc_core::sc_module_name& name) : sc_module(name) { socket.bind(*this); }

  void b_transport(Payload& payload, sc_core::sc_time& /*delay*/) override { take(payload); }
  tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    return take(payload);
  }

  tlm::tlm_sync_enum take(Payload& payload) {
    const tlm::tlm_sync_enum answer = behaviour(payload);
    received.push_back(payload);
    return answer;
  }

  TargetSocket<Payload> socket{"socket"};
  std::function<tlm::tlm_sync_enum(Payload&)> behaviour = [](Payload& /*payload*/) {
    return tlm::TLM_COMPLETED;
  };
  std::vector<Payload> received;
};

/// A launch of hand-built instructions, with one warp's registers and one global buffer.
struct StubLaunch {
  static constexpr uint64_t kBuffer = uint64_t{1} << 32;
  static constexpr uint32_t kRegisters = 32;

  explicit StubLaunch(std::vector<Instruction> code, uint32_t warp_count = 1) {
    program.code = std::move(code);
    program.length = static_cast<uint32_t>(program.code.size());
    program.registers = kRegisters;
    make_issue_records(program);
    program.static_shared_bytes = 8192;
    memory.add({kBuffer, global.size(), global.size(), global.data()});
    launch.program = &program;
    launch.block = {warp_count * kWarpSize};
    launch.memory = &memory;
    launch.services = &services;
    launch.prepare();
    registers.resize(program.rows_per_warp());
  }

  /// Instruction `pc` of the first warp, as a scheduler would send it.
  Execution execution(uint32_t pc, Cycle cycle, LaneMask lanes = kAllLanes) {
    Execution made;
    made.instruction = &program.code[pc];
    made.warp.launch = &launch;
    made.lanes = lanes;
    bind_operands(program.code[pc], registers.data(), nullptr, made.operands);
    made.cycle = cycle;
    return made;
  }

  /// Makes registers 0 and 1 the address `base + lane * stride`.
  void point_at(uint64_t base, uint32_t stride) {
    for (uint32_t lane = 0; lane < kWarpSize; ++lane)
      registers[0][lane] = low_word(base) + lane * stride;
    registers[1].fill(high_word(base));
  }

  std::vector<uint8_t> global = std::vector<uint8_t>(8192);
  Program program;
  MemoryMap memory;
  DeviceServices services;
  Launch launch;
  std::vector<Row> registers;
};

inline Instruction instruction_of(Opcode opcode, std::initializer_list<uint32_t> destinations = {},
                                  std::initializer_list<uint32_t> sources = {},
                                  Space space = Space::kGeneric) {
  Instruction instruction;
  instruction.operation = {opcode};
  instruction.unit = is_memory(opcode) ? Unit::kLoadStore : Unit::kSp;
  instruction.latency_cycles = 24;
  instruction.access.space = space;
  if (const Form* form = find_form(instruction.operation))
    instruction.routine = form->routine(best_host_path());
  for (const uint32_t row : destinations)
    instruction.destination_slots.put(instruction.destination_count++, row);
  for (const uint32_t row : sources)
    instruction.source_slots.put(instruction.source_count++, {row});
  return instruction;
}

}  // namespace warpsim::test
