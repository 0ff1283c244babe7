#include "cuda/device_runtime.h"

#include <algorithm>

namespace warpsim::cudart {
namespace {

// The handle is the workspace of a cooperative launch. The barrier is that of
// warpsim/grid_barrier.h.
constexpr const char* kGridFunctions = R"(
.version 7.0
.target sm_50
.address_size 64

.weak .func (.param .b64 handle) cudaCGGetIntrinsicHandle(.param .b32 scope) {
  .reg .b32 high, low;
  .reg .b64 workspace;
  mov.u32 high, %envreg1;
  mov.u32 low, %envreg2;
  mov.b64 workspace, {low, high};
  st.param.b64 [handle], workspace;
  ret;
}

.weak .func (.param .b32 error) cudaCGSynchronize(.param .b64 handle, .param .b32 flags) {
  .reg .b32 x, y, z, share, before, now;
  .reg .b64 workspace;
  .reg .pred p;
  ld.param.b64 workspace, [handle];
  setp.eq.b64 p, workspace, 0;
  @p trap;
  barrier.sync 0;
  mov.u32 x, %tid.x; mov.u32 y, %tid.y; mov.u32 z, %tid.z;
  or.b32 x, x, y; or.b32 x, x, z;
  setp.ne.b32 p, x, 0;
  @p bra LEAVE;

  mov.u32 x, %nctaid.x; mov.u32 y, %nctaid.y; mov.u32 z, %nctaid.z;
  mul.lo.u32 x, x, y; mul.lo.u32 x, x, z;
  sub.u32 share, 0x80000001, x;
  mov.u32 x, %ctaid.x; mov.u32 y, %ctaid.y; mov.u32 z, %ctaid.z;
  or.b32 x, x, y; or.b32 x, x, z;
  setp.eq.b32 p, x, 0;
  selp.b32 share, share, 1, p;
  membar.gl;
  atom.add.u32 before, [workspace + 4], share;
WAIT:
  ld.volatile.u32 now, [workspace + 4];
  xor.b32 now, now, before;
  setp.ge.s32 p, now, 0;
  @p bra WAIT;
  membar.gl;
LEAVE:
  barrier.sync 0;
  st.param.b32 [error], 0;
  ret;
}
)";

}  // namespace

void add_device_runtime(std::vector<std::string>& texts) {
  const auto calls_it = [](const std::string& text) {
    return text.find("cudaCG") != std::string::npos;
  };
  if (std::ranges::any_of(texts, calls_it)) texts.emplace_back(kGridFunctions);
}

}  // namespace warpsim::cudart
