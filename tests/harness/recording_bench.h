#pragma once

#include <fmt/format.h>

#include <string_view>

#include "harness/kernel_bench.h"

// For comparing whole runs that differ only in how the host simulates.
namespace warpsim::test {

/// What kPrintR1 and kAllocateRd2 need before their kernel.
inline constexpr const char* kServicesPrologue = R"(
.extern .func (.param .b32 r) vprintf(.param .b64 a, .param .b64 b);
.extern .func (.param .b64 r) malloc(.param .b64 a);
.extern .func free(.param .b64 a);
.global .b8 format[4] = {37, 117, 10, 0};)";

/// Prints %r1 on a line.
inline constexpr const char* kPrintR1 = R"(
  { .local .align 8 .b8 value[8]; .reg .b64 %value, %format;
    .param .b64 p0; .param .b64 p1; .param .b32 r;
    st.local.u32 [value], %r1; cvta.local.u64 %value, value; mov.u64 %format, format;
    st.param.b64 [p0], %format; st.param.b64 [p1], %value; call (r), vprintf, (p0, p1); })";

/// Points %rd2 at 64 bytes of the heap.
inline constexpr const char* kAllocateRd2 = R"(
  { .param .b64 bytes; .param .b64 block;
    st.param.b64 [bytes], 64; call (block), malloc, (bytes); ld.param.b64 %rd2, [block]; })";

/// A KernelBench that notes all that a user can see of each launch. Its buffer is texture 1 too.
class RecordingBench : public KernelBench {
 public:
  static constexpr uint32_t kWords = 8192;

  RecordingBench(const std::string& gpu, const std::vector<std::string>& settings,
                 const HostOptions& host, const rtl::Settings& rtl = {})
      : KernelBench(gpu, settings, kWords, rtl, host) {
    device.limits().heap_bytes = 1U << 16;
    device.services().textures[1] = {.address = address(),
                                     .size = {kWords, 1},
                                     .channels = 1,
                                     .channel_bytes = kWordBytes,
                                     .channel = Texture::Channel::kUnsigned};
  }

  /// Returns how it was stopped, if it was.
  std::optional<Fault::Kind> launch(const std::string& ptx, uint32_t blocks, uint32_t threads,
                                    Mode mode = Mode::kTimed) {
    return note_result(run(ptx, blocks, threads, mode));
  }

  std::optional<Fault::Kind> note_result(const LaunchResult& result) {
    const Outcome& outcome = result.outcome;
    note("cycles {}, now {}, instructions {} {}", result.cycles, device.now(),
         outcome.warp_instructions, outcome.thread_instructions);
    for (const auto& [name, value] : result.counters) note("{} {}", name, value);
    const std::string_view memory(reinterpret_cast<const char*>(words()),
                                  size_t{kWords} * kWordBytes);
    note("memory {:x}", std::hash<std::string_view>()(memory));
    for (const StuckLanes& stuck : outcome.stuck) {
      note("stuck {} {} {:x} at {}: {} {}", stuck.block.x, stuck.warp, stuck.lanes, stuck.pc,
           stuck.waiting_for, stuck.spins);
    }
    note_log();
    if (!outcome.fault) return std::nullopt;
    note_fault("fault", *outcome.fault);
    return outcome.fault->kind;
  }

  /// Of all launches so far.
  std::vector<std::string> record;
  /// These two are of the last.
  std::string printed;
  std::optional<Fault> near_miss;

 private:
  template <class... Values>
  void note(fmt::format_string<Values...> format, Values&&... values) {
    record.push_back(fmt::format(format, std::forward<Values>(values)...));
  }

  void note_fault(const char* what, const Fault& fault) {
    note("{} {} at {} in {} {}: {:x} {}", what, static_cast<int>(fault.kind), fault.pc,
         fault.block.x, fault.thread.x, fault.address, fault.detail);
  }

  void note_log() {
    KernelLog log;
    log.take_from(device.services());
    printed.clear();
    for (const auto& [stamp, text] : log.printed) printed += text;
    note("printed {}", printed);
    near_miss.reset();
    if (log.near_miss) note_fault("near miss", near_miss.emplace(log.near_miss->second));
  }
};

/// Names the first line in which two records differ.
inline testing::AssertionResult same_records(const std::vector<std::string>& actual,
                                             const std::vector<std::string>& expected) {
  const auto [got, wanted] = std::ranges::mismatch(actual, expected);
  if (got == actual.end() && wanted == expected.end()) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "line " << got - actual.begin() << " is '" << (got != actual.end() ? *got : "")
         << "', and not '" << (wanted != expected.end() ? *wanted : "") << "'";
}

}  // namespace warpsim::test
