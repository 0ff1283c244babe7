#pragma once

#include "harness/recording_bench.h"

namespace warpsim::test {

/// Every thread loads, stores, updates and samples words of the first 8 KiB, at addresses that
/// depend on who won the races before. The first of each warp then allocates, and prints.
/// `ending` follows, with the thread's last value in %r1.
inline std::string racy_kernel(const std::string& ending = "", bool has_texture = true) {
  const std::string sample =
      has_texture ? "tex.1d.v4.u32.s32 {%r6, %r7, %r8, %r9}, [%rd3, {%r2}];" : "mov.u32 %r6, %r2;";
  return kernel_of(R"(
  .local .align 4 .b8 own[32];
  mad.lo.u32 %r1, %ctaid.x, 977, %r0; mov.u64 %rd3, 1; mov.u32 %r5, 0;
again: mad.lo.u32 %r1, %r1, 1664525, 1013904223;
  shr.u32 %r2, %r1, 21; mad.wide.u32 %rd2, %r2, 4, %rd0;
  ld.global.u32 %r3, [%rd2];
  atom.global.add.u32 %r4, [%rd1], %r3;
  xor.b32 %r2, %r2, 33;)" +
                       sample + R"(
  and.b32 %r7, %r4, 28; add.u32 %r7, %r7, own; st.local.u32 [%r7], %r1;
  and.b32 %r8, %r3, 28; add.u32 %r8, %r8, own; ld.local.u32 %r8, [%r8];
  atom.shared.exch.b32 %r9, [tile], %r4; mov.u32 %r10, %clock;
  add.u32 %r1, %r1, %r4; xor.b32 %r1, %r1, %r6; add.u32 %r1, %r1, %r8;
  xor.b32 %r1, %r1, %r9; add.u32 %r1, %r1, %r10;
  st.global.u32 [%rd2], %r1; st.global.u8 [%rd1+1], %r1;
  bar.sync 0;
  add.u32 %r5, %r5, 1; setp.lt.u32 %p1, %r5, 2; @%p1 bra again;
  and.b32 %r2, %r0, 31; setp.ne.u32 %p1, %r2, 0; @%p1 bra done;)" +
                       kAllocateRd2 + R"(
  st.u32 [%rd2], %r1; cvt.u32.u64 %r2, %rd2; add.u32 %r1, %r1, %r2; membar.gl;)" +
                       kPrintR1 + R"(
  and.b32 %r2, %r1, 256; setp.ne.u32 %p1, %r2, 0; @%p1 bra done;
  { .param .b64 block; st.param.b64 [block], %rd2; call free, (block); }
done:)" + ending + " exit;",
                   kServicesPrologue);
}

}  // namespace warpsim::test
