#include <tlm_utils/simple_target_socket.h>

#include <cstring>
#include <deque>

#include "harness/kernel_bench.h"
#include "ip/gpu_bench.h"

namespace warpsim::test {
namespace {

/// GPUs that see one RAM, each at an address of its own, and a host that may count there too.
class SharedRam final : public sc_core::sc_module {
 public:
  static constexpr uint64_t kBytes = 1 << 16;
  static constexpr uint32_t kGpus = 3;

  SharedRam(const sc_core::sc_module_name& name, bool dmi) : sc_module(name), dmi_(dmi) {
    for (uint32_t i = 0; i < kGpus; ++i) {
      Port& port = ports_.emplace_back(i == 0 ? "gtx280" : "gtx480");
      port.ram.register_b_transport(this, &SharedRam::b_transport);
      port.ram.register_get_direct_mem_ptr(this, &SharedRam::get_direct_mem_ptr);
      port.gpu.memory.bind(port.ram);
      port.host.bind(port.gpu.control);
      port.gpu.interrupt.bind(port.interrupt);
      port.gpu.reset.bind(reset_);
    }
  }

  void launch_on_all(const std::string& ptx) {
    std::ranges::copy(ptx, &bytes_[4096]);
    for (uint32_t i = 0; i < kGpus; ++i) {
      const uint64_t base = 0x8000'0000 + i * kBytes;
      const uint64_t place = 256 + 512 * i;
      const reg::Descriptor descriptor{.ptx = {base + 4096, ptx.size()},
                                       .parameters = {base + place + 256, 8},
                                       .grid = {4, 1, 1},
                                       .block = {64, 1, 1}};
      std::memcpy(&bytes_[place], &descriptor, sizeof descriptor);
      std::memcpy(&bytes_[place + 256], &base, sizeof base);
      write(ports_[i], reg::kDescriptor, low_word(base + place));
      write(ports_[i], reg::kDoorbell, reg::kLaunch);
    }
  }

  uint32_t& counter() { return *reinterpret_cast<uint32_t*>(bytes_.data()); }

 private:
  struct Port {
    explicit Port(const char* chip)
        : gpu(sc_core::sc_gen_unique_name("gpu"), chip, {"gpu.sms=2"}) {}
    Gpu gpu;
    tlm_utils::simple_target_socket<SharedRam> ram;
    tlm_utils::simple_initiator_socket<SharedRam> host;
    sc_core::sc_signal<bool> interrupt;
  };

  static void write(Port& port, uint64_t offset, uint32_t value) {
    tlm::tlm_generic_payload payload;
    payload.set_write();
    payload.set_address(offset);
    payload.set_data_ptr(reinterpret_cast<uint8_t*>(&value));
    payload.set_data_length(sizeof value);
    payload.set_streaming_width(sizeof value);
    sc_core::sc_time delay;
    port.host->b_transport(payload, delay);
  }

  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    uint8_t* place = &bytes_[payload.get_address() % kBytes];
    uint8_t* data = payload.get_data_ptr();
    std::memcpy(payload.is_read() ? data : place, payload.is_read() ? place : data,
                payload.get_data_length());
    delay += sc_core::sc_time(static_cast<double>(5 + random_() % 20), sc_core::SC_NS);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  bool get_direct_mem_ptr(tlm::tlm_generic_payload& query, tlm::tlm_dmi& dmi) {
    dmi.set_start_address(query.get_address() / kBytes * kBytes);
    dmi.set_end_address(dmi.get_start_address() + kBytes - 1);
    dmi.set_dmi_ptr(bytes_.data());
    dmi.set_read_latency(sc_core::sc_time(10, sc_core::SC_NS));
    dmi.allow_read_write();
    return dmi_;
  }

  bool dmi_;
  std::minstd_rand random_{1};
  std::vector<uint8_t> bytes_ = std::vector<uint8_t>(kBytes);
  std::deque<Port> ports_;
  sc_core::sc_signal<bool> reset_;
};

const std::string kCounting = kernel_of(repeated("atom.sys.global.add.u32 %r1, [%rd0], 1;", 4));

TEST(SystemAtomics, OfSeveralGpusLoseNoUpdate) {
  const SystemcContext context;
  SharedRam ram("ram", false);
  context.elaborate();
  ram.launch_on_all(kCounting);
  sc_core::sc_start();
  EXPECT_EQ(ram.counter(), SharedRam::kGpus * 4 * 64 * 4);
}

TEST(SystemAtomics, NeverUndoAnotherGpusStore) {
  const SystemcContext context;
  SharedRam ram("ram", false);
  context.elaborate();
  // Each block ends by setting the low byte of the word, while others still add to the top one.
  ram.launch_on_all(kernel_of(repeated("red.sys.global.add.u32 [%rd0], 0x1000000;", 3) + R"(
    setp.eq.u32 %p1, %r0, 0; @%p1 st.volatile.global.u8 [%rd0], 1;)"));
  bool stored = false;
  while (sc_core::sc_pending_activity()) {
    sc_core::sc_start(2, sc_core::SC_NS);
    ASSERT_GE(ram.counter() & 1, stored ? 1U : 0U);
    stored = (ram.counter() & 1) != 0;
  }
  EXPECT_TRUE(stored);
}

TEST(SystemAtomics, ByDmiLoseNoneOfTheHostsEither) {
  const SystemcContext context;
  SharedRam ram("ram", true);
  context.elaborate();
  ram.launch_on_all(kCounting);
  uint32_t by_host = 0;
  for (; sc_core::sc_pending_activity(); ++by_host, ++ram.counter())
    sc_core::sc_start(3, sc_core::SC_NS);
  EXPECT_EQ(ram.counter(), SharedRam::kGpus * 4 * 64 * 4 + by_host);
}

}  // namespace
}  // namespace warpsim::test
