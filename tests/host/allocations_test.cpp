#include <fmt/format.h>

#include <random>

#include "harness/kernel_bench.h"
#include "host/explanations.h"

namespace warpsim::test {
namespace {

using testing::HasSubstr;

constexpr uint64_t kLargePageBytes = 2U << 20;

TEST(Allocations, LieFarApartAtAddressesThatAreNotReusedAndPackedInPhysicalMemory) {
  Allocations memory(uint64_t{1} << 30);
  std::mt19937 random(1);
  std::vector<const Allocation*> live;
  uint64_t last_end = 0;
  for (int step = 0; step < 5000; ++step) {
    const auto kind = static_cast<MemoryKind>(random() % 3);
    const Region region = live.emplace_back(memory.allocate(1 + random() % 100000, kind))->region;
    ASSERT_GE(region.address, last_end + kLargePageBytes);
    last_end = region.address + region.bytes;
    ASSERT_EQ(region.physical_offset % kLargePageBytes, 0);
    ASSERT_EQ(memory.physical_map().find(region.physical().address)->data, region.data);
    ASSERT_LT(region.physical().address % (uint64_t{1} << 40), 16U << 20);
    ASSERT_EQ(reinterpret_cast<uint64_t>(region.data) == region.address,
              kind != MemoryKind::kDevice);
    ASSERT_EQ(std::exchange(region.data[region.bytes - 1], 1), 0);
    if (live.size() < 50) continue;
    std::swap(live[random() % live.size()], live.back());
    const uint64_t freed = live.back()->region.address;
    memory.release(*live.back());
    live.pop_back();
    ASSERT_EQ(memory.find(freed), nullptr);
  }
}

TEST(Allocations, StartOverRoundTheLiveOnesWhenAllAddressesHaveBeenUsed) {
  constexpr uint64_t kHuge = uint64_t{1} << 40;
  VirtualAddresses addresses(VirtualAddresses::kFirst, VirtualAddresses::kEnd);
  MemoryMap taken;
  const Region kept{addresses.choose(0, kHuge, taken).value(), kHuge, kHuge};
  taken.add(kept);
  for (int i = 0; i < 30; ++i) {
    const uint64_t address = addresses.choose(0, kHuge, taken).value();
    EXPECT_GT(address, kept.address + kHuge + kLargePageBytes);
    EXPECT_LT(address + kHuge, VirtualAddresses::kEnd);
  }
  EXPECT_FALSE(addresses.choose(0, 9 * kHuge, taken));
}

TEST(Allocations, FindRegisteredMemoryByAnyOverlap) {
  Allocations memory(0);
  std::array<uint8_t, 100> host{};
  const Allocation* low = memory.adopt(&host[10], 10);
  const Allocation* high = memory.adopt(&host[20], 10);
  EXPECT_EQ(memory.find_registered(host.data(), 10), nullptr);
  EXPECT_EQ(memory.find_registered(host.data(), 11), low);
  EXPECT_EQ(memory.find_registered(&host[20], 1), high);
  EXPECT_EQ(memory.find_registered(&host[30], 50), nullptr);
  memory.release(*high);
  EXPECT_EQ(memory.find_registered(&host[20], 1), nullptr);
}

class BadPointers : public testing::TestWithParam<Mode> {
 protected:
  Region allocate() { return bench_.device.memory().allocate(1024, MemoryKind::kDevice)->region; }

  /// What is said of a store to the address. A load must fault too.
  std::string explain(uint64_t address) {
    std::string said;
    for (const char* access : {"ld.volatile.u32 %r1, [%rd2];", "st.global.u32 [%rd2], 7;"}) {
      const Program& program =
          bench_.lower(kernel_of(fmt::format("mov.u64 %rd2, {:#x}; {}", address, access)));
      said = explain_fault(bench_.run(program, 1, 1, GetParam()).outcome.fault.value(), program,
                           bench_.device.memory());
    }
    return said;
  }

  KernelBench bench_{"gtx480", {"gpu.sms=1"}};
};

TEST_P(BadPointers, AreNamedForWhatTheyAre) {
  const Region freed = allocate();
  bench_.device.memory().release(*bench_.device.memory().find(freed.address));
  const Region reused = allocate();
  allocate();
  ASSERT_EQ(reused.physical().address, freed.physical().address);
  const uint32_t on_stack = 0;
  EXPECT_THAT(explain(freed.address + 8), HasSubstr("8 bytes into a freed allocation of 1024"));
  EXPECT_THAT(explain(reused.address + 1024 + 65536),
              HasSubstr("65536 bytes past the end of the nearest allocation, of 1024 bytes"));
  EXPECT_THAT(explain(400), HasSubstr("(a null pointer)"));
  EXPECT_THAT(explain(0x5000'0000), HasSubstr("(a null pointer with a large index"));
  EXPECT_THAT(explain(-uint64_t{4}), HasSubstr("(a null pointer)"));
  EXPECT_THAT(explain(reinterpret_cast<uint64_t>(&on_stack)), HasSubstr("(a host pointer"));
  EXPECT_THAT(explain(0xdeadbeef00000000), HasSubstr("(a wild pointer"));
}

TEST_P(BadPointers, AnOverrunNeverLandsInTheNextAllocation) {
  const Region first = allocate();
  const Region next = allocate();
  const uint64_t overrun = first.address + next.physical().address - first.physical().address;
  const std::string store = fmt::format("mov.u64 %rd2, {}; st.global.u32 [%rd2], 7;", overrun);
  EXPECT_TRUE(bench_.run(kernel_of(store), 1, 1, GetParam()).outcome.fault);
  EXPECT_EQ(next.data[0], 0);
}

TEST_P(BadPointers, OneAccessStillReachesSeveralAllocations) {
  const Region first = allocate();
  const Region second = allocate();
  const std::string store = fmt::format(
      "setp.eq.u32 %p1, %r0, 0; selp.u64 %rd2, {}, {}, %p1; add.u32 %r1, %r0, 5; st.u32 [%rd2], "
      "%r1;",
      first.address, second.address + 4);
  EXPECT_FALSE(bench_.run(kernel_of(store), 1, 2, GetParam()).outcome.fault);
  EXPECT_EQ(first.data[0], 5);
  EXPECT_EQ(second.data[4], 6);
}

INSTANTIATE_TEST_SUITE_P(Kernels, BadPointers, testing::Values(Mode::kTimed, Mode::kFunctional),
                         [](const auto& mode) {
                           return mode.param == Mode::kTimed ? "Timed" : "Functional";
                         });

}  // namespace
}  // namespace warpsim::test
