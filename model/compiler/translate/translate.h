#pragma once

#include <vector>

#include "compiler/ir/body.h"
#include "compiler/ir/uniform_pool.h"
#include "compiler/translate/variables.h"
#include "config/gpu_config.h"

namespace warpsim {

struct Translation {
  /// Lacks the code, and what depends on register allocation.
  Program program;
  /// The kernel, then the functions that it reaches.
  std::vector<Body> bodies;
  UniformPool uniforms;
  uint32_t frame_alignment = 16;
  /// Room past the deepest frame for the arguments of printf and its like.
  uint32_t builtin_frame_bytes = 0;
  /// The most that setmaxnreg gives a thread.
  uint32_t raised_registers = 0;
};

/// Turns PTX into machine instructions on 32-bit virtual registers. `as_written` is for the
/// checker, which must see where each pointer comes from.
Translation translate_kernel(const ptx::Image& image, const ptx::Symbol& kernel,
                             const VariableLayout& variables, const GpuConfig& config,
                             bool as_written);

}  // namespace warpsim
