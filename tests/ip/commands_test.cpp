#include <cfenv>

#include "harness/kernel_bench.h"
#include "ip/gpu_bench.h"

namespace warpsim::test {
namespace {

using testing::HasSubstr;

constexpr const char* kStoresItsIndex = "st.global.u32 [%rd1], %r0;";

/// Runs a launch that should fault, and then one that should not.
void expect_command_fault(GpuBench& bench, const reg::Descriptor& descriptor, uint32_t kind,
                          const std::string& message, uint32_t command = reg::kLaunch) {
  EXPECT_EQ(bench.run(descriptor, command), kind) << message;
  EXPECT_THAT(bench.message(), HasSubstr(message));
  bench.words()[31] = 0;
  EXPECT_EQ(bench.run(bench.describe(kernel_of(kStoresItsIndex), 1, 32)), reg::kNoFault) << message;
  EXPECT_EQ(bench.words()[31], 31) << message;
  EXPECT_EQ(bench.message(), "");
}

TEST(GpuCommands, ABadDescriptorIsAFaultThatSaysWhatIsWrong) {
  GpuBench bench;
  const reg::Descriptor good = bench.describe(kernel_of(kStoresItsIndex), 1, 32);
  const auto refuses = [&](auto reg::Descriptor::*field,
                           std::remove_cvref_t<decltype(good.*field)> value, uint32_t kind,
                           const std::string& message) {
    reg::Descriptor descriptor = good;
    descriptor.*field = value;
    expect_command_fault(bench, descriptor, kind, message);
  };
  using D = reg::Descriptor;
  refuses(&D::size, 0, reg::kBadDescriptor,
          "size is 0, but version 3 of the GPU knows only 144 and 160");
  refuses(&D::flags, 0x11, reg::kBadDescriptor, "unknown bits 0x10");
  refuses(&D::ptx, {}, reg::kBadDescriptor, "ptx.bytes is 0");
  refuses(&D::ptx, {0, uint64_t{1} << 40}, reg::kBadDescriptor, "but the most is");
  refuses(&D::name, {~uint64_t{1}, 3}, reg::kBadDescriptor, "name runs past the last address");
  refuses(&D::name, bench.upload("other"), reg::kBadDescriptor,
          "'other' is not one kernel; the descriptor must name one of: test");
  refuses(&D::parameters, {bench.buffer(), 4}, reg::kBadDescriptor, "takes 8 bytes of parameters");
  refuses(&D::parameters, {bench.buffer(), 24}, reg::kBadDescriptor, "parameters.bytes is 24");
  refuses(&D::variables, {bench.buffer() + 4, 8}, reg::kBadDescriptor, "not a multiple of 256");
  refuses(&D::heap, {0x2000000, 64}, reg::kBadDescriptor, "kernels cannot reach memory from");
  refuses(&D::heap, {0, 64}, reg::kBadDescriptor, "heap.address is 0");
  refuses(&D::ptx, {0x100, 64}, reg::kBusError,
          "reading the PTX: memory answered TLM_ADDRESS_ERROR");
  refuses(&D::grid, {0, 1, 1}, reg::kOverLimit, "the grid is empty");
  refuses(&D::block, {1024, 1, 1}, reg::kOverLimit, "is 512 (Gpu::Limits::kRelaxed lifts it)");
  refuses(&D::block, {~0U, ~0U, 2}, reg::kOverLimit, "threads in a block");
  refuses(&D::dynamic_shared_bytes, ~0U, reg::kOverLimit, "bytes of shared memory");
  refuses(&D::stack_bytes, ~0U, reg::kOverLimit, "stack_bytes");
  expect_command_fault(bench, good, reg::kBadDescriptor, "the doorbell has no command 9", 9);

  reg::Descriptor overlapping = good;
  overlapping.heap = overlapping.print = bench.allocate(64);
  expect_command_fault(bench, overlapping, reg::kBadDescriptor, "must not overlap");
  bench.write32(reg::kDescriptor, 0x40);
  bench.write32(reg::kDoorbell, reg::kLaunch);
  EXPECT_EQ(bench.finish(), reg::kBusError);
  EXPECT_EQ(bench.read64(reg::kFaultAddress), 0x40);
}

TEST(GpuCommands, SoIsPtxThatCannotRun) {
  GpuBench bench;
  const auto refuses = [&](const std::string& ptx, uint32_t kind, const std::string& message) {
    expect_command_fault(bench, bench.describe(ptx, 1, 32), kind, message);
  };
  refuses(
      "\x7f"
      "ELF",
      reg::kBadPtx, "ptx:1: ");
  refuses(kernel_of("add.u32 %r1, %nothing, 1;"), reg::kBadPtx, "%nothing");
  refuses(kernel_of("tcgen05.wait::ld.sync.aligned;"), reg::kUnsupported, "tcgen05");
  refuses(kernel_of("", ".global .u32 table[100];"), reg::kBadDescriptor,
          "variables.bytes is 0, but 512 are needed");
  refuses(kernel_of("", ".global .u64 table[500000000];"), reg::kOverLimit, "gpu.memory_mib");
  refuses(kernel_of("", ".global .align 1024 .u32 x;"), reg::kUnsupported, "aligned to over 256");
}

TEST(GpuCommands, AKernelsFaultNamesItsAddressBlockAndThread) {
  GpuBench bench;
  reg::Descriptor descriptor = bench.describe(kernel_of(R"(
    setp.eq.u32 %p1, %r0, 5; setp.eq.and.u32 %p1, %tid.y, 3, %p1; setp.eq.and.u32 %p1, %ctaid.y, 2, %p1;
    @%p1 st.global.u32 [%rd0+2], 1;)"),
                                              1, 8);
  descriptor.grid[1] = descriptor.block[1] = 4;
  EXPECT_EQ(bench.run(descriptor), reg::kMisalignedAddress);
  EXPECT_EQ(bench.read64(reg::kFaultAddress), bench.buffer() + 2);
  std::vector<uint32_t> culprit;
  culprit.reserve(6);
  for (uint64_t i = 0; i < 6; ++i) culprit.push_back(bench.read32(reg::kFaultBlock + 4 * i));
  EXPECT_THAT(culprit, testing::ElementsAre(0, 2, 0, 5, 3, 0));
  EXPECT_EQ(bench.message(),
            "kernel test at ptx:13, block (0, 2, 0), thread (5, 3, 0): misaligned store of 4 bytes "
            "at address 0x80000002");
}

TEST(GpuCommands, EachWayThatAKernelStopsHasItsKind) {
  GpuBench bench;
  const auto stops = [&](const std::string& body, uint32_t kind, const std::string& message) {
    reg::Descriptor descriptor = bench.describe(kernel_of(body, ".const .u32 bank[4];"), 2, 64);
    descriptor.variables = bench.allocate(256);
    descriptor.max_cycles = 20000;
    expect_command_fault(bench, descriptor, kind, message);
  };
  stops("trap;", reg::kTrap, "a trap instruction");
  stops("again: bra again;", reg::kCycleLimit, "stopped at max_cycles\n  block (0, 0, 0) warp 0");
  stops("shr.u32 %r1, %r0, 5; bar.sync %r1;", reg::kDeadlock, "deadlock");
  stops("st.shared.u32 [tile+8000], 1;", reg::kIllegalAddress, "of the block's shared memory");
  stops("mov.u64 %rd2, 0x1000000; ld.global.u32 %r1, [%rd2]; st.global.u32 [%rd1], %r1;",
        reg::kIllegalAddress, "at address 0x1000000; kernels cannot reach memory from 0x1000000");
  stops("shl.b32 %r1, %r0, 10; ld.const.u32 %r1, [%r1+512]; st.global.u32 [%rd1], %r1;",
        reg::kIllegalAddress, "of constant memory");
}

TEST(GpuCommands, TheHostSharesVariablesAndConstantsWithKernels) {
  GpuBench bench("gtx480", {.style = VariedMemory::Style::kBlocking, .latency_ns = 10});
  reg::Descriptor descriptor =
      bench.describe(kernel_of(R"(
    mov.u64 %rd2, scale; mad.wide.u32 %rd2, %r0, 4, %rd2;
    ld.const.u32 %r1, [%rd2]; ld.const.u32 %r2, [scale];
    mul.lo.u32 %r1, %r1, %r2;
    red.global.add.u32 [total], %r1;)",
                               ".global .u32 total = 1000; .const .u32 scale[2] = {2, 3};"),
                     1, 2);
  descriptor.variables = bench.allocate(512);
  const auto find = [&](const std::string& name, uint64_t bytes) {
    reg::Descriptor query = descriptor;
    query.name = bench.upload(name);
    EXPECT_EQ(bench.run(query, reg::kFindVariable), reg::kNoFault) << bench.message();
    EXPECT_EQ(bench.read64(reg::kVariableBytes), bytes);
    return reinterpret_cast<uint32_t*>(bench.memory.at(bench.read64(reg::kVariableAddress)));
  };
  const uint32_t* total = find("total", 4);
  uint32_t* scale = find("scale", 8);
  EXPECT_EQ(*total, 1000);

  descriptor.flags = reg::kKeepVariables;
  for (const uint32_t first : {10U, 20U}) {
    scale[0] = first;
    EXPECT_EQ(bench.run(descriptor), reg::kNoFault) << bench.message();
  }
  EXPECT_EQ(*total, 1000 + 10 * 13 + 20 * 23);
  descriptor.flags = 0;
  EXPECT_EQ(bench.run(descriptor), reg::kNoFault);
  EXPECT_EQ(*total, 1000 + 2 * 5);

  descriptor.name = bench.upload("test");
  expect_command_fault(bench, descriptor, reg::kBadDescriptor,
                       "no .global or .const variable 'test'", reg::kFindVariable);
}

TEST(GpuCommands, PrintfNeedsNeitherDmiNorDebugTransport) {
  const std::string ptx = kernel_of(R"(
    .local .align 8 .b8 arguments[8];
    st.local.u32 [arguments], %r0;
    mov.u64 %rd2, arguments; cvta.local.u64 %rd2, %rd2;
    mov.u64 %rd3, format;
    { .param .b64 p0; .param .b64 p1; .param .b32 r;
      st.param.b64 [p0], %rd3; st.param.b64 [p1], %rd2;
      call (r), vprintf, (p0, p1); })",
                                    R"(
    .extern .func (.param .b32 r) vprintf(.param .b64 a, .param .b64 b);
    .global .b8 format[5] = {116, 37, 100, 10, 0};)");
  GpuBench bench;
  reg::Descriptor descriptor = bench.describe(ptx, 1, 3);
  descriptor.variables = bench.allocate(256);
  descriptor.print = bench.allocate(8);
  for (const bool dmi : {false, true}) {
    if (dmi) bench.memory.options.dmi = tlm::tlm_dmi::DMI_ACCESS_READ_WRITE;
    auto* text = reinterpret_cast<char*>(bench.memory.at(descriptor.print.address));
    std::fill_n(text, 9, '#');
    EXPECT_EQ(bench.run(descriptor), reg::kNoFault) << bench.message();
    EXPECT_EQ(bench.read64(reg::kPrintedBytes), 9);
    EXPECT_EQ(std::string(text, 9), "t0\nt1\nt2#");
  }
}

TEST(GpuCommands, TheHeapLastsAsLongAsTheVariables) {
  GpuBench bench("gtx480");
  reg::Descriptor descriptor =
      bench.describe(kernel_of(R"(
    { .param .b64 bytes; .param .b64 block;
      st.param.b64 [bytes], 64; call (block), malloc, (bytes); ld.param.b64 %rd2, [block]; }
    st.global.u64 [%rd0], %rd2;)",
                               ".extern .func (.param .b64 r) malloc(.param .b64 a);"),
                     1, 1);
  expect_command_fault(bench, descriptor, reg::kBadDescriptor, "but heap.bytes is 0");
  descriptor.heap = bench.allocate(128);
  const auto allocated = [&](uint32_t flags) {
    descriptor.flags = flags;
    EXPECT_EQ(bench.run(descriptor), reg::kNoFault) << bench.message();
    return bench.words()[0];
  };
  EXPECT_EQ(allocated(0), descriptor.heap.address);
  EXPECT_EQ(allocated(reg::kKeepVariables), descriptor.heap.address + 64);
  EXPECT_EQ(allocated(reg::kKeepVariables), 0);
  EXPECT_EQ(allocated(0), descriptor.heap.address);
}

TEST(GpuCommands, RelaxedLimitsAdmitAModernLaunch) {
  GpuBench bench("gtx280", {}, {}, Gpu::Limits::kRelaxed);
  EXPECT_EQ(bench.run(bench.describe(kernel_of(kStoresItsIndex), 1, 1024)), reg::kNoFault);
  EXPECT_EQ(bench.words()[1023], 1023);
}

TEST(GpuCommands, AnInstructionNewerThanTheChipRunsWithAWarning) {
  GpuBench bench("gtx280");
  const std::string ptx =
      kernel_of("shfl.sync.bfly.b32 %r1, %r0, 1, 31, -1; st.global.u32 [%rd1], %r1;");
  EXPECT_EQ(bench.run(bench.describe(ptx, 1, 32)), reg::kNoFault);
  EXPECT_EQ(bench.words()[30], 31);
  EXPECT_THAT(bench.message(), HasSubstr("lacks; it runs at a guessed cost"));
}

TEST(GpuCommands, MemoryBelowTheGenericWindowsIsGlobal) {
  GpuBench bench("gtx480", {.base = 0x1000});
  const std::string ptx = kernel_of("isspacep.global %p1, %rd0; @%p1 st.u32 [%rd0], 9;");
  EXPECT_EQ(bench.run(bench.describe(ptx, 1, 1)), reg::kNoFault);
  EXPECT_EQ(bench.words()[0], 9);
}

TEST(GpuCommands, ThePlatformsRoundingModeChangesNoResult) {
  GpuBench bench("gtx480");
  const reg::Descriptor descriptor = bench.describe(kernel_of(R"(
    ld.global.f32 %f1, [%rd0]; add.rn.f32 %f1, %f1, 0f30000000; st.global.f32 [%rd0], %f1;
    red.global.add.f32 [%rd0+4], 0f30000000;)"),
                                                    1, 1);
  constexpr uint32_t kOne = 0x3f800000;
  bench.words()[0] = bench.words()[1] = kOne;
  std::fesetround(FE_UPWARD);
  const uint32_t fault = bench.run(descriptor);
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(fault, reg::kNoFault);
  EXPECT_EQ(bench.words()[0], kOne);
  EXPECT_EQ(bench.words()[1], kOne);
}

}  // namespace
}  // namespace warpsim::test
