#pragma once

#include <fmt/format.h>
#include <random>
#include <string>

namespace warpsim::test {

/// A kernel for sm_90a round `body`, in clusters of `blocks`. It has the registers of kernel_of,
/// with the addresses of 16 KiB of shared memory in %tile and of an mbarrier in %bar, and its rank
/// in %rank.
inline std::string hopper_kernel_of(const std::string& body, uint32_t blocks = 1) {
  return fmt::format(R"(.version 8.8
.target sm_90a
.address_size 64
.entry test(.param .u64 buffer) .reqnctapercluster {} {{
  .reg .b32 %r<300>, %tile, %bar, %rank; .reg .b64 %rd<16>; .reg .pred %p<16>;
  .shared .align 1024 .b8 tile[16384]; .shared .align 8 .b64 barrier;
  ld.param.u64 %rd0, [buffer]; mov.u32 %r0, %tid.x; mad.wide.u32 %rd1, %r0, 4, %rd0;
  mov.u32 %tile, tile; mov.u32 %bar, barrier; mov.u32 %rank, {}; setp.eq.u32 %p0, %r0, 0;
  {}
}})",
                     blocks, blocks > 1 ? "%cluster_ctarank" : "0", body);
}

inline constexpr const char* kClusterSync = "barrier.cluster.arrive; barrier.cluster.wait;";
inline constexpr const char* kBulkLoad =
    "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes";
inline constexpr const char* kFinishMultiplies =
    "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;";

inline std::string wait_for_phase(uint32_t parity) {
  return fmt::format(
      "{{ again: mbarrier.try_wait.parity.shared.b64 %p15, [%bar], {}; @!%p15 bra again; }}",
      parity);
}

/// Random copies, products and accesses to other blocks, with no race. It reads the first 8 KiB of
/// its buffer, and reduces into the next 8.
class RandomHopperKernel {
 public:
  static constexpr uint32_t kThreads = 128;

  explicit RandomHopperKernel(uint32_t seed) : random_(seed), cluster_(1 + below(4)) {
    body_ = fmt::format(R"(
      mad.lo.u32 %r1, %r0, 16, %tile; mad.wide.u32 %rd2, %r0, 16, %rd0;
      add.u32 %r2, %rank, 1; rem.u32 %r2, %r2, {}; mapa.shared::cluster.u32 %r3, %r1, %r2;
      mad.lo.u32 %r4, %ctaid.x, 0x9e3779b1, %r0; mov.u32 %r5, 1; mov.u32 %r6, 2; mov.u32 %r7, 3;
      @%p0 mbarrier.init.shared.b64 [%bar], {};)",
                        cluster_, kThreads);
    for (uint32_t step = 0; step < 12; ++step) {
      body_ += kClusterSync + random_step() + kClusterSync;
      for (const uint32_t half : {0U, kHalf})
        body_ += fmt::format(
            "ld.shared.v4.u32 {{%r8, %r9, %r10, %r11}}, [%r1+{}]; mad.lo.u32 %r4, %r4, 31, %r8; "
            "mad.lo.u32 %r5, %r5, 33, %r9; mad.lo.u32 %r6, %r6, 35, %r10; mad.lo.u32 %r7, %r7, 37, "
            "%r11;",
            half);
    }
    body_ +=
        "mad.lo.u32 %r4, %r4, %r5, %r6; xor.b32 %r4, %r4, %r7; red.global.add.u32 [%rd1+8192], "
        "%r4;";
  }

  [[nodiscard]] std::string ptx() const { return hopper_kernel_of(body_, cluster_); }
  [[nodiscard]] uint32_t blocks() const { return 3 * cluster_; }

 private:
  static constexpr uint32_t kHalf = 16 * kThreads;

  uint32_t below(uint32_t limit) { return static_cast<uint32_t>(random_() % limit); }

  /// Every thread arrives, and the first expects so many bytes.
  std::string land(uint32_t bytes) {
    return fmt::format(
               "selp.u32 %r8, {}, 0, %p0; mbarrier.arrive.expect_tx.shared.b64 _, [%bar], %r8;",
               bytes) +
           wait_for_phase(phases_++ % 2);
  }

  std::string random_step() {
    const uint32_t offset = 16 * below(256);
    const uint32_t bytes = 16 + 16 * below(kThreads);
    const char* level = below(2) == 0 ? "ca" : "cg";
    const std::string copy = fmt::format("cp.async.{}.shared.global [%r1], [%rd2+{}], 16, {};",
                                         level, offset, below(17));
    switch (below(9)) {
      case 0:
        return copy + "cp.async.wait_all;";
      case 1:
        return copy + "cp.async.mbarrier.arrive.noinc.shared.b64 [%bar];" +
               wait_for_phase(phases_++ % 2);
      case 2:
        return fmt::format("@%p0 {} [%tile], [%rd0+{}], {}, [%bar];", kBulkLoad, offset, bytes) +
               land(bytes);
      case 3:
        return fmt::format(
                   "setp.eq.and.u32 %p1, %rank, 0, %p0; @%p1 {}.multicast::cluster [%tile], "
                   "[%rd0+{}], {}, [%bar], {};",
                   kBulkLoad, offset, bytes, (1U << cluster_) - 1) +
               land(bytes);
      case 4:
        return fmt::format(R"(mapa.shared::cluster.u32 %r9, %bar, %r2;
          @%p0 cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [%r3+{}], [%tile], {}, [%r9];)",
                           kHalf, bytes) +
               land(bytes);
      case 5:
        return fmt::format(
            R"(@%p0 cp.reduce.async.bulk.global.shared::cta.bulk_group.add.u32 [%rd0+{}], [%tile], {};
          cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;)",
            8192 + offset, bytes);
      case 6:
        return fmt::format(R"(ld.shared::cluster.v2.u32 {{%r8, %r9}}, [%r3]; add.u32 %r4, %r4, %r8;
          st.shared::cluster.v2.u32 [%r3+{}], {{%r4, %r9}}; atom.shared::cluster.add.u32 %r8, [%r3+8], %r5; add.u32 %r6, %r6, %r8;)",
                           kHalf);
      case 7:
        return fmt::format(
            R"(ldmatrix.sync.aligned.m8n8.x4.shared.b16 {{%r8, %r9, %r10, %r11}}, [%r1];
          mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 {0}, {{%r8, %r9, %r10, %r11}}, {{%r4, %r5}}, {0};
          stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%r1+{1}], {0};)",
            "{%r4, %r5, %r6, %r7}", kHalf);
      default:
        return R"(shr.u32 %r8, %tile, 4; and.b32 %r8, %r8, 0x3fff; or.b32 %r8, %r8, 0x80000;
          mov.b64 %rd3, {%r8, 16}; fence.proxy.async; wgmma.fence.sync.aligned;
          wgmma.mma_async.sync.aligned.m64n8k32.s32.s8.s8 {%r4, %r5, %r6, %r7}, %rd3, %rd3, 1;)" +
               std::string(kFinishMultiplies);
    }
  }

  std::mt19937 random_;
  uint32_t cluster_;
  uint32_t phases_ = 0;
  std::string body_;
};

}  // namespace warpsim::test
