#include "validation/benchmarks/stream.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "measure/rig.h"

namespace warpsim::validation {
namespace {

constexpr uint32_t kStreamThreads = 256;
constexpr uint32_t kAccessesPerThread = 4;

/// %position counts the bytes of the stream, and %offset has the gaps as well.
constexpr const char* kStreamPtx = R"(
.entry stream(.param .u64 from, .param .u64 to) {{
  .reg .b32 %v<16>, %block, %thread, %position, %offset;
  .reg .b64 %from, %to, %wide;
  .reg .pred %p;
  ld.param.u64 %from, [from];
  ld.param.u64 %to, [to];
  mov.u32 %block, %ctaid.x;
  mov.u32 %thread, %tid.x;
  mad24.lo.u32 %position, %block, {block_accesses}, %thread;
  shl.b32 %position, %position, {access_shift};
  shr.u32 %offset, %position, {run_shift};
  mad24.lo.u32 %offset, %offset, {gap_bytes}, %position;
  cvt.u64.u32 %wide, %offset;
  add.u64 %from, %from, %wide;
  add.u64 %to, %to, %wide;
  {accesses}
}})";

/// Runs of one interleave each, with `gap_bytes` between them.
class Stream {
 public:
  Stream(const GpuConfig& config, uint32_t access_bytes, uint32_t gap_bytes)
      : rig_(config), access_bytes_(access_bytes), gap_bytes_(gap_bytes) {
    const uint64_t least = std::max(uint64_t{8} << 20, uint64_t{6} * config.l2.bytes);
    blocks_ = low_word(divide_up(least, block_bytes()));
    // Source and destination start on the same partition.
    const uint64_t span =
        round_up(offset_of(bytes()), uint64_t{config.dram.channels} * config.dram.interleave_bytes);
    from_ = rig_.allocate(2 * span / kWordBytes).address;
    to_ = from_ + span;
  }

  [[nodiscard]] uint64_t bytes() const { return blocks_ * block_bytes(); }

  /// Where a thread's access `k` is, from its first.
  [[nodiscard]] uint64_t displacement(uint32_t k) const {
    return offset_of(uint64_t{k} * kStreamThreads * access_bytes_);
  }

  const Program& load(const std::string& accesses) {
    return rig_.load(
        fmt::format(kStreamPtx, fmt::arg("block_accesses", kStreamThreads * kAccessesPerThread),
                    fmt::arg("access_shift", std::countr_zero(access_bytes_)),
                    fmt::arg("run_shift", std::countr_zero(rig_.config().dram.interleave_bytes)),
                    fmt::arg("gap_bytes", gap_bytes_), fmt::arg("accesses", accesses)));
  }

  double bytes_per_microsecond(const Program& program) {
    const LaunchResult result = rig_.run(program, {{blocks_}, {kStreamThreads}}, {from_, to_});
    return static_cast<double>(bytes()) * rig_.config().gpu.clock_mhz /
           static_cast<double>(result.cycles - result.overhead_cycles);
  }

 private:
  [[nodiscard]] uint64_t block_bytes() const {
    return uint64_t{kStreamThreads} * kAccessesPerThread * access_bytes_;
  }
  [[nodiscard]] uint64_t offset_of(uint64_t position) const {
    return position + position / rig_.config().dram.interleave_bytes * gap_bytes_;
  }

  Rig rig_;
  uint32_t access_bytes_;
  uint32_t gap_bytes_;
  uint32_t blocks_ = 0;
  uint64_t from_ = 0;
  uint64_t to_ = 0;
};

double read_bytes_per_microsecond(const GpuConfig& config, uint32_t words) {
  Stream stream(config, words * kWordBytes, 0);
  std::string accesses;
  for (uint32_t k = 0; k < kAccessesPerThread; ++k) {
    std::vector<std::string> values;
    values.reserve(words);
    for (uint32_t i = 0; i < words; ++i) values.push_back(fmt::format("%v{}", k * words + i));
    const std::string target = words == 1
                                   ? fmt::format("u32 {}", values[0])
                                   : fmt::format("v{}.u32 {{{}}}", words, fmt::join(values, ", "));
    accesses += fmt::format("ld.global.{}, [%from+{}];\n", target, stream.displacement(k));
  }
  for (uint32_t i = 1; i < kAccessesPerThread * words; ++i)
    accesses += fmt::format("or.b32 %v0, %v0, %v{};\n", i);
  // The memory holds zeros, so this keeps the loads alive and stores nothing.
  accesses += "setp.ne.u32 %p, %v0, 0; @%p st.global.u32 [%to], %v0;";
  return stream.bytes_per_microsecond(stream.load(accesses));
}

double gapped_copy_efficiency(const GpuConfig& config, uint32_t gap_bytes) {
  Stream stream(config, kWordBytes, gap_bytes);
  std::string loads;
  std::string stores;
  for (uint32_t k = 0; k < kAccessesPerThread; ++k) {
    loads += fmt::format("ld.global.u32 %v{}, [%from+{}];\n", k, stream.displacement(k));
    stores += fmt::format("st.global.u32 [%to+{}], %v{};\n", stream.displacement(k), k);
  }
  const Program& copy = stream.load(loads + stores);
  // A copy leaves dirty lines in L2. The second pays for as many as it leaves.
  if (config.l2.present()) stream.bytes_per_microsecond(copy);
  return 2 * stream.bytes_per_microsecond(copy) /
         static_cast<double>(config.dram.peak_bytes_per_microsecond());
}

}  // namespace

double read_gigabytes_per_second(const GpuConfig& config) {
  double best = 0;
  for (const uint32_t words : {1U, 2U, 4U})
    best = std::max(best, read_bytes_per_microsecond(config, words));
  return best / 1000;
}

double copy_efficiency(const GpuConfig& config) { return gapped_copy_efficiency(config, 0); }

double partition_stride_copy_efficiency(const GpuConfig& config) {
  return gapped_copy_efficiency(config, (config.dram.channels - 1) * config.dram.interleave_bytes);
}

}  // namespace warpsim::validation
