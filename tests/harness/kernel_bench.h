#pragma once

#include <gmock/gmock.h>

#include <cstring>
#include <string>
#include <vector>

#include "compiler/ptx/parser.h"
#include "config/load.h"
#include "host/device.h"
#include "support/error.h"

namespace warpsim::test {

inline constexpr const char* kPtxHeader = ".version 8.0\n.target sm_75\n.address_size 64\n";

/// A kernel round `body`. It has registers %r, %rd, %f and %p, 4 KiB of shared memory `tile`, its
/// pointer parameter in %rd0, %tid.x in %r0, and in %rd1 the address of word %r0 of the buffer.
inline std::string kernel_of(const std::string& body, const std::string& before = "") {
  return kPtxHeader + before + R"(
.entry test(.param .u64 buffer) {
  .reg .b32 %r<300>; .reg .b64 %rd<16>; .reg .f32 %f<16>; .reg .pred %p<16>;
  .shared .align 16 .b8 tile[4096];
  ld.param.u64 %rd0, [buffer];
  mov.u32 %r0, %tid.x;
  mad.wide.u32 %rd1, %r0, 4, %rd0;
)" + body +
         "\n}\n";
}

inline std::string repeated(const std::string& text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

/// A Device that runs PTX kernels of one pointer parameter on one buffer of words.
class KernelBench {
 public:
  explicit KernelBench(const std::string& gpu, const std::vector<std::string>& settings = {},
                       size_t words = 4096, const rtl::Settings& rtl = {},
                       const HostOptions& host = {})
      : device(load_config(gpu, settings), rtl, host),
        buffer_(device.memory().allocate(words * kWordBytes, MemoryKind::kDevice)->region) {}

  const Program& lower(const std::string& ptx, const std::string& kernel = "test") {
    LoadedImage& image = device.load({ptx::parse(ptx, "test.ptx")});
    return device.program(image, *image.image.find(kernel));
  }

  LaunchResult run(const Program& program, const LaunchShape& shape,
                   const Device::RunOptions& options) {
    if (const auto refusal = check_launch(device.config(), program, shape))
      throw InputError(refusal->reason);
    std::vector<uint8_t> parameters(sizeof buffer_.address);
    std::memcpy(parameters.data(), &buffer_.address, parameters.size());
    return device.run(program, shape, parameters, options);
  }

  LaunchResult run(const Program& program, uint32_t blocks, uint32_t threads,
                   Mode mode = Mode::kTimed) {
    return run(program, {{blocks}, {threads}}, {mode, patience_cycles});
  }

  LaunchResult run(const std::string& ptx, uint32_t blocks, uint32_t threads,
                   Mode mode = Mode::kTimed) {
    return run(lower(ptx), blocks, threads, mode);
  }

  [[nodiscard]] uint64_t address() const { return buffer_.address; }
  [[nodiscard]] uint32_t* words() const { return reinterpret_cast<uint32_t*>(buffer_.data); }
  [[nodiscard]] std::vector<uint32_t> first_words(size_t count) const {
    return {words(), words() + count};
  }

  Device device;
  /// Only ends a hang. The slowest of 2000 random kernels, with one-entry queues, needs 39 million.
  Cycle patience_cycles = 100000000;

 private:
  Region buffer_;
};

/// Matches a call that throws `Error` with `part` in its message.
template <class Error>
auto throws_with(const std::string& part) {
  return testing::ThrowsMessage<Error>(testing::HasSubstr(part));
}

}  // namespace warpsim::test
