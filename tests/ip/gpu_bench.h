#pragma once

#include <gmock/gmock.h>
#include <tlm_utils/simple_initiator_socket.h>
#include <warpsim/gpu.h>
#include <warpsim/registers.h>

#include <span>

#include "host/systemc_context.h"
#include "ip/protocol_checker.h"
#include "ip/varied_memory.h"

namespace warpsim::test {

namespace reg = registers;

/// One Gpu with a checker on each socket, driven from outside the simulation. At its end it expects
/// that they saw no violation and that no transaction is left open.
class GpuBench {
 public:
  static constexpr uint32_t kBufferWords = 16384;

  explicit GpuBench(const std::string& chip = "gtx280", const VariedMemory::Options& options = {},
                    const std::vector<std::string>& settings = {},
                    Gpu::Limits limits = Gpu::Limits::kOfChip, PolicyFactory policy = {});
  /// `prepare` is called before the simulation starts.
  GpuBench(const Gpu::Options& gpu_options, const VariedMemory::Options& options,
           const std::function<void(Gpu&)>& prepare);
  ~GpuBench();

  /// Blocking transport on the control socket.
  tlm::tlm_response_status access(tlm::tlm_command command, uint64_t offset, void* data,
                                  uint32_t bytes);
  uint32_t read32(uint64_t offset);
  uint64_t read64(uint64_t offset);
  void write32(uint64_t offset, uint32_t value);
  std::string message();
  uint64_t counter(const std::string& name);

  reg::Range allocate(size_t bytes);
  reg::Range upload(const void* data, size_t bytes);
  reg::Range upload(const std::string& text) { return upload(text.data(), text.size()); }
  /// For a kernel of one pointer parameter, as from kernel_of. It points at words().
  reg::Descriptor describe(const std::string& ptx, uint32_t blocks, uint32_t threads);
  void start(const reg::Descriptor& descriptor, uint32_t command = reg::kLaunch);
  /// Simulates until nothing is left to do, and gives the kind of fault.
  uint32_t finish();
  uint32_t run(const reg::Descriptor& descriptor, uint32_t command = reg::kLaunch);
  void pulse_reset();

  [[nodiscard]] uint64_t buffer() const { return memory.options.base; }
  std::span<uint32_t> words() {
    return {reinterpret_cast<uint32_t*>(memory.at(buffer())), kBufferWords};
  }

  struct Master : sc_core::sc_module {
    explicit Master(const sc_core::sc_module_name& name) : sc_module(name) {}
    tlm_utils::simple_initiator_socket<Master> socket{"socket"};
  };

  SystemcContext context;
  Master host{"host"};
  ProtocolChecker control_checker{"control_checker"};
  Gpu gpu;
  ProtocolChecker memory_checker{"memory_checker"};
  VariedMemory memory;
  sc_core::sc_signal<bool> interrupt{"interrupt"};
  sc_core::sc_signal<bool> reset{"reset"};

 private:
  uint64_t free_address_;
};

}  // namespace warpsim::test
