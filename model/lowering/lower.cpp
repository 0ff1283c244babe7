#include "lowering/lower.h"

#include <algorithm>
#include <optional>

#include "lowering/allocation.h"
#include "lowering/costs.h"
#include "lowering/features.h"
#include "lowering/flow_graph.h"
#include "lowering/liveness.h"
#include "lowering/reconvergence.h"
#include "lowering/translate/translate.h"

namespace warpsim {
namespace {

/// Spilling needs scratch registers, and a stack pointer one more.
constexpr uint32_t kFewestRegisters = 8;

/// As ptxas does, keeps a kernel within the registers that its declared block size leaves it.
uint32_t register_limit(const ptx::Function& kernel, const RegisterFileConfig& file) {
  uint32_t limit = file.max_per_thread;
  if (kernel.max_registers != 0) limit = std::min(limit, kernel.max_registers);
  if (kernel.max_threads != 0) {
    const uint32_t threads = round_up(kernel.max_threads, kWarpSize * file.warp_granularity);
    limit = std::min(limit, file.count / threads / 2 * 2);
  }
  return std::max(limit, kFewestRegisters);
}

/// Finds the deepest chain of frames, and whether any function can reach itself.
class StackDepth {
 public:
  explicit StackDepth(const std::vector<Body>& bodies)
      : bodies_(bodies), depths_(bodies.size()), entered_(bodies.size()) {}

  uint32_t from(uint32_t function) {
    if (entered_[function]) {
      recursive_ = recursive_ || !depths_[function];
      return depths_[function].value_or(0);
    }
    entered_[function] = true;
    uint32_t deepest = 0;
    for (const BasicBlock& block : bodies_[function].blocks) {
      for (const Node& node : block) {
        if (node.operation.opcode == Opcode::kCall) deepest = std::max(deepest, from(node.target));
      }
    }
    return depths_[function].emplace(
        std::min(bodies_[function].frame_bytes + deepest, 2 * kWindowBytes));
  }

  [[nodiscard]] bool recursive() const { return recursive_; }

 private:
  const std::vector<Body>& bodies_;
  std::vector<std::optional<uint32_t>> depths_;
  std::vector<bool> entered_;
  bool recursive_ = false;
};

/// Lays the bodies end to end, and turns block and body numbers into pcs.
std::vector<Instruction> link(const std::vector<Body>& bodies) {
  std::vector<std::vector<uint32_t>> block_pcs;
  uint32_t pc = 0;
  for (const Body& body : bodies) {
    block_pcs.emplace_back();
    for (const BasicBlock& block : body.blocks) {
      block_pcs.back().push_back(pc);
      pc += static_cast<uint32_t>(block.size());
    }
  }
  std::vector<Instruction> code;
  code.reserve(pc);
  for (size_t function = 0; function < bodies.size(); ++function) {
    for (const BasicBlock& block : bodies[function].blocks) {
      for (const Node& node : block) {
        Instruction& instruction = code.emplace_back(node);
        if (node.operation.opcode == Opcode::kCall) instruction.target = block_pcs[node.target][0];
        if (node.operation.opcode != Opcode::kBranch) continue;
        instruction.target = block_pcs[function][node.target];
        if (node.rejoin != kNoPc) instruction.rejoin = block_pcs[function][node.rejoin];
      }
    }
  }
  return code;
}

/// Rows hold the ordinary registers, the stack pointer if any, the predicates and the sink.
void assign_rows(Program& program, uint32_t predicate_budget) {
  const auto is_predicate = [&](uint32_t reg) {
    return reg >= kFirstVirtualRegister && reg < kFirstVirtualRegister + predicate_budget;
  };
  const auto for_each_register = [&](auto visit) {
    for (Instruction& instruction : program.code) {
      for_each_read(instruction, visit);
      for (uint32_t& reg : instruction.destinations()) visit(reg);
    }
  };
  for_each_register([&](uint32_t reg) {
    if (is_predicate(reg))
      program.predicates = std::max(program.predicates, reg - kFirstVirtualRegister + 1);
  });
  for_each_register([&](uint32_t& reg) {
    if (reg == kStackPointer) {
      reg = program.registers - 1;
    } else if (reg == kSink) {
      reg = program.sink_row();
    } else {
      reg = (is_predicate(reg) ? reg + program.registers : reg - predicate_budget) -
            kFirstVirtualRegister;
    }
  });
}

}  // namespace

Program lower(const ptx::Image& image, const ptx::Symbol& kernel, const VariableLayout& variables,
              const GpuConfig& config, HostPath path) {
  Translation translation = translate_kernel(image, kernel, variables, config);
  Program& program = translation.program;
  const uint32_t stack_pointers = translation.bodies.size() > 1 ? 1 : 0;
  const RegisterBudget budget{register_limit(*kernel.function, config.registers) - stack_pointers,
                              config.registers.predicates};
  for (Body& body : translation.bodies) {
    simplify_branches(body);
    remove_dead_code(body);
    expand_steps(body, config);
    const uint32_t used = allocate_registers(body, budget, translation.uniforms);
    program.registers = std::max(program.registers, used + stack_pointers);
    close_frame(body, translation.frame_alignment, translation.uniforms);
    annotate_branches(body);
  }

  StackDepth depth(translation.bodies);
  program.local_bytes =
      depth.from(0) + round_up(translation.builtin_frame_bytes, translation.frame_alignment);
  program.recursive = depth.recursive();
  program.code = link(translation.bodies);
  assign_rows(program, budget.predicates);
  for (Instruction& instruction : program.code) bind_to_chip(instruction, config, path);
  program.uniforms = translation.uniforms.values();
  program.newer_features = features_newer_than(config.gpu, program);
  return std::move(program);
}

}  // namespace warpsim
