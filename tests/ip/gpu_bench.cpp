#include "ip/gpu_bench.h"

#include <array>
#include <cstring>

namespace warpsim::test {

GpuBench::GpuBench(const std::string& chip, const VariedMemory::Options& options,
                   const std::vector<std::string>& settings, Gpu::Limits limits,
                   PolicyFactory policy)
    : GpuBench({chip, settings, limits, std::move(policy)}, options, [](Gpu& /*gpu*/) {}) {}

GpuBench::GpuBench(const Gpu::Options& gpu_options, const VariedMemory::Options& options,
                   const std::function<void(Gpu&)>& prepare)
    : gpu("gpu", gpu_options),
      memory("memory", options),
      free_address_(options.base + kBufferWords * sizeof(uint32_t)) {
  host.socket.bind(control_checker.above);
  control_checker.below.bind(gpu.control);
  gpu.memory.bind(memory_checker.above);
  memory_checker.below.bind(memory.socket);
  gpu.interrupt.bind(interrupt);
  gpu.reset.bind(reset);
  prepare(gpu);
  sc_core::sc_start(sc_core::SC_ZERO_TIME);
}

GpuBench::~GpuBench() {
  for (const ProtocolChecker* checker : {&control_checker, &memory_checker}) {
    EXPECT_THAT(checker->violations, testing::IsEmpty()) << checker->name();
    EXPECT_EQ(checker->outstanding(), 0) << checker->name();
  }
}

tlm::tlm_response_status GpuBench::access(tlm::tlm_command command, uint64_t offset, void* data,
                                          uint32_t bytes) {
  tlm::tlm_generic_payload payload;
  payload.set_command(command);
  payload.set_address(offset);
  payload.set_data_ptr(static_cast<uint8_t*>(data));
  payload.set_data_length(bytes);
  payload.set_streaming_width(bytes);
  sc_core::sc_time delay;
  host.socket->b_transport(payload, delay);
  return payload.get_response_status();
}

uint32_t GpuBench::read32(uint64_t offset) {
  uint32_t value = 0;
  EXPECT_EQ(access(tlm::TLM_READ_COMMAND, offset, &value, sizeof value), tlm::TLM_OK_RESPONSE);
  return value;
}

uint64_t GpuBench::read64(uint64_t offset) {
  uint64_t value = 0;
  EXPECT_EQ(access(tlm::TLM_READ_COMMAND, offset, &value, sizeof value), tlm::TLM_OK_RESPONSE);
  return value;
}

void GpuBench::write32(uint64_t offset, uint32_t value) {
  EXPECT_EQ(access(tlm::TLM_WRITE_COMMAND, offset, &value, sizeof value), tlm::TLM_OK_RESPONSE);
}

std::string GpuBench::message() {
  std::array<char, reg::kMessageWindowBytes> text{};
  access(tlm::TLM_READ_COMMAND, reg::kMessage, text.data(), text.size());
  EXPECT_EQ(strnlen(text.data(), text.size()), read32(reg::kMessageBytes));
  EXPECT_EQ(text.back(), '\0');
  return text.data();
}

uint64_t GpuBench::counter(const std::string& name) {
  for (uint32_t i = 0; i < read32(reg::kCounterCount); ++i) {
    write32(reg::kCounterSelect, i);
    std::array<char, reg::kCounterNameWindowBytes> text{};
    access(tlm::TLM_READ_COMMAND, reg::kCounterName, text.data(), text.size());
    if (text.data() == name) return read64(reg::kCounterValue);
  }
  ADD_FAILURE() << "no counter " << name;
  return 0;
}

reg::Range GpuBench::allocate(size_t bytes) {
  const reg::Range range{free_address_, bytes};
  free_address_ += (bytes / 256 + 1) * 256;
  return range;
}

reg::Range GpuBench::upload(const void* data, size_t bytes) {
  const reg::Range range = allocate(bytes);
  std::memcpy(memory.at(range.address), data, bytes);
  return range;
}

reg::Descriptor GpuBench::describe(const std::string& ptx, uint32_t blocks, uint32_t threads) {
  const uint64_t pointer = buffer();
  reg::Descriptor descriptor;
  descriptor.ptx = upload(ptx);
  descriptor.parameters = upload(&pointer, sizeof pointer);
  descriptor.grid[0] = blocks;
  descriptor.block[0] = threads;
  return descriptor;
}

void GpuBench::start(const reg::Descriptor& descriptor, uint32_t command) {
  // In halves, as a 32-bit host would.
  const uint64_t address = upload(&descriptor, sizeof descriptor).address;
  write32(reg::kDescriptor, static_cast<uint32_t>(address));
  write32(reg::kDescriptor + 4, static_cast<uint32_t>(address >> 32));
  write32(reg::kDoorbell, command);
}

uint32_t GpuBench::finish() {
  if (sc_core::sc_pending_activity()) sc_core::sc_start();
  const uint32_t fault = read32(reg::kFaultKind);
  EXPECT_EQ(read32(reg::kStatus), fault == reg::kNoFault ? reg::kDone : reg::kFault);
  return fault;
}

uint32_t GpuBench::run(const reg::Descriptor& descriptor, uint32_t command) {
  start(descriptor, command);
  return finish();
}

void GpuBench::pulse_reset() {
  for (const bool level : {true, false}) {
    reset.write(level);
    sc_core::sc_start(1, sc_core::SC_NS);
  }
}

}  // namespace warpsim::test
