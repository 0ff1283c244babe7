#include <fmt/format.h>

#include <map>
#include <regex>

#include "harness/kernel_bench.h"
#include "ip/gpu_bench.h"
#include "support/files.h"

namespace warpsim::test {
namespace {

class ControlSocket : public testing::Test, private tlm::tlm_mm_interface {
 protected:
  tlm::tlm_generic_payload& payload_for(tlm::tlm_command command, uint64_t offset, uint32_t bytes) {
    if (!payload_.has_mm()) {
      payload_.set_mm(this);
      payload_.acquire();
    }
    payload_.set_command(command);
    payload_.set_address(offset);
    payload_.set_data_ptr(reinterpret_cast<uint8_t*>(data_.data()));
    payload_.set_data_length(bytes);
    payload_.set_streaming_width(bytes);
    payload_.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
    return payload_;
  }
  tlm::tlm_response_status answer_to(tlm::tlm_generic_payload& payload,
                                     sc_core::sc_time delay = {}) {
    bench_.host.socket->b_transport(payload, delay);
    return payload.get_response_status();
  }
  tlm::tlm_response_status answer_to(tlm::tlm_command command, uint64_t offset, uint32_t bytes) {
    return answer_to(payload_for(command, offset, bytes));
  }
  bool interrupt_is_high() const {
    sc_core::sc_start(1, sc_core::SC_NS);
    return bench_.interrupt.read();
  }

  static constexpr tlm::tlm_command kRead = tlm::TLM_READ_COMMAND;
  static constexpr tlm::tlm_command kWrite = tlm::TLM_WRITE_COMMAND;
  GpuBench bench_{"gtx480"};
  const reg::Descriptor empty_kernel_ = bench_.describe(kernel_of(""), 1, 32);
  std::array<uint32_t, 4> data_{};

 private:
  void free(tlm::tlm_generic_payload* /*payload*/) override {}

  tlm::tlm_generic_payload payload_;
};

TEST_F(ControlSocket, SaysWhatItIsByEveryKindOfTransport) {
  EXPECT_EQ(bench_.read32(reg::kId), reg::kIdValue);
  EXPECT_EQ(bench_.read32(reg::kVersion), reg::kVersionValue);
  EXPECT_EQ(bench_.read32(reg::kFaultThread), reg::kNoThread);
  tlm::tlm_phase phase = tlm::BEGIN_REQ;
  sc_core::sc_time delay;
  EXPECT_EQ(bench_.host.socket->nb_transport_fw(payload_for(kRead, reg::kSmCount, 4), phase, delay),
            tlm::TLM_COMPLETED);
  EXPECT_EQ(data_[0], 15);
  EXPECT_GT(delay, sc_core::SC_ZERO_TIME);
  EXPECT_EQ(bench_.host.socket->transport_dbg(payload_for(kRead, reg::kClockMhz, 4)), 4);
  EXPECT_EQ(data_[0], load_config("gtx480").gpu.clock_mhz);
  tlm::tlm_dmi dmi;
  EXPECT_FALSE(bench_.host.socket->get_direct_mem_ptr(payload_for(kRead, 0, 4), dmi));
}

TEST_F(ControlSocket, AnswersEachBadAccessWithItsError) {
  EXPECT_EQ(answer_to(kRead, 0x800, 4), tlm::TLM_ADDRESS_ERROR_RESPONSE);
  EXPECT_EQ(answer_to(kRead, reg::kSpanBytes, 4), tlm::TLM_ADDRESS_ERROR_RESPONSE);
  EXPECT_EQ(answer_to(kRead, reg::kStatus + 2, 4), tlm::TLM_ADDRESS_ERROR_RESPONSE);
  EXPECT_EQ(answer_to(kRead, reg::kStatus, 2), tlm::TLM_BURST_ERROR_RESPONSE);
  EXPECT_EQ(answer_to(kRead, reg::kStatus, 8), tlm::TLM_BURST_ERROR_RESPONSE);
  EXPECT_EQ(answer_to(kWrite, reg::kDescriptor + 4, 8), tlm::TLM_BURST_ERROR_RESPONSE);
  EXPECT_EQ(answer_to(kRead, reg::kSpanBytes - 1, 2), tlm::TLM_BURST_ERROR_RESPONSE);
  EXPECT_EQ(answer_to(kRead, reg::kSpanBytes - 1, 1), tlm::TLM_OK_RESPONSE);
  EXPECT_EQ(answer_to(tlm::TLM_IGNORE_COMMAND, reg::kStatus, 4), tlm::TLM_COMMAND_ERROR_RESPONSE);

  tlm::tlm_generic_payload& payload = payload_for(kWrite, reg::kDescriptor, 8);
  data_[0] = 77;
  payload.set_streaming_width(4);
  EXPECT_EQ(answer_to(payload), tlm::TLM_BURST_ERROR_RESPONSE);
  std::array<uint8_t, 2> enables{TLM_BYTE_ENABLED, TLM_BYTE_DISABLED};
  payload.set_byte_enable_ptr(enables.data());
  payload.set_byte_enable_length(2);
  EXPECT_EQ(answer_to(kWrite, reg::kDescriptor, 8), tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
  EXPECT_EQ(bench_.read64(reg::kDescriptor), 0);
  enables[1] = TLM_BYTE_ENABLED;
  EXPECT_EQ(answer_to(kWrite, reg::kDescriptor, 8), tlm::TLM_OK_RESPONSE);
  EXPECT_EQ(bench_.read64(reg::kDescriptor), 77);
}

TEST_F(ControlSocket, ADebugWriteHasNoSideEffect) {
  data_[0] = reg::kLaunch;
  EXPECT_EQ(bench_.host.socket->transport_dbg(payload_for(kWrite, reg::kDoorbell, 4)), 0);
  EXPECT_EQ(bench_.read32(reg::kStatus), 0);
  EXPECT_EQ(bench_.host.socket->transport_dbg(payload_for(kWrite, reg::kDescriptor, 4)), 4);
  EXPECT_EQ(bench_.read64(reg::kDescriptor), data_[0]);
}

TEST_F(ControlSocket, RefusesADoorbellWhileBusyAndAnyWriteInReset) {
  bench_.start(empty_kernel_);
  EXPECT_EQ(bench_.read32(reg::kStatus), reg::kBusy);
  EXPECT_EQ(answer_to(kWrite, reg::kDoorbell, 4), tlm::TLM_GENERIC_ERROR_RESPONSE);
  EXPECT_EQ(bench_.finish(), reg::kNoFault);
  bench_.reset.write(true);
  sc_core::sc_start(1, sc_core::SC_NS);
  EXPECT_EQ(answer_to(kWrite, reg::kInterruptEnable, 4), tlm::TLM_GENERIC_ERROR_RESPONSE);
  EXPECT_EQ(bench_.read64(reg::kCycles), 0);
}

TEST_F(ControlSocket, ADoorbellFromAHostThatRunsAheadRingsAtItsOwnTime) {
  const sc_core::sc_time ahead(1, sc_core::SC_MS);
  bench_.write32(reg::kDescriptor,
                 low_word(bench_.upload(&empty_kernel_, sizeof empty_kernel_).address));
  data_[0] = reg::kLaunch;
  EXPECT_EQ(answer_to(payload_for(kWrite, reg::kDoorbell, 4), ahead), tlm::TLM_OK_RESPONSE);
  sc_core::sc_start(ahead);
  EXPECT_EQ(bench_.memory_checker.requests, 0);
  EXPECT_EQ(bench_.finish(), reg::kNoFault);
  // Nothing keeps the simulation going after the launch's last cycle.
  const double cycles =
      (sc_core::sc_time_stamp() - ahead).to_seconds() * 1e6 * bench_.read32(reg::kClockMhz);
  EXPECT_NEAR(cycles, static_cast<double>(bench_.read64(reg::kCycles)), 20);
}

TEST_F(ControlSocket, TheInterruptIsHighWhileACauseIsPendingAndEnabled) {
  bench_.write32(reg::kInterruptEnable, reg::kFault);
  bench_.run(empty_kernel_);
  EXPECT_FALSE(interrupt_is_high());
  bench_.write32(reg::kInterruptEnable, reg::kDone | reg::kFault);
  EXPECT_TRUE(interrupt_is_high());
  bench_.run({});
  EXPECT_EQ(bench_.read32(reg::kInterruptPending), reg::kDone | reg::kFault);
  bench_.write32(reg::kInterruptPending, reg::kDone);
  EXPECT_TRUE(interrupt_is_high());
  bench_.write32(reg::kInterruptPending, reg::kFault);
  EXPECT_FALSE(interrupt_is_high());
  bench_.run(empty_kernel_);
  EXPECT_TRUE(interrupt_is_high());
  bench_.pulse_reset();
  EXPECT_FALSE(interrupt_is_high());
}

TEST_F(ControlSocket, AMessageTooLongForItsWindowIsCut) {
  reg::Descriptor descriptor = empty_kernel_;
  descriptor.name = bench_.upload(std::string(5000, 'x'));
  EXPECT_EQ(bench_.run(descriptor), reg::kBadDescriptor);
  EXPECT_THAT(bench_.message(), testing::EndsWith("xxx..."));
}

constexpr const char* kRegisterPage = "docs/reference/registers.md";

std::vector<std::vector<std::string>> matches_in(const char* file, const char* pattern) {
  const std::string text = read_file(std::filesystem::path(WARPSIM_SOURCE_FOLDER) / file);
  const std::regex expression(pattern);
  std::vector<std::vector<std::string>> all;
  for (std::sregex_iterator match(text.begin(), text.end(), expression), end; match != end; ++match)
    all.emplace_back(match->begin() + 1, match->end());
  return all;
}

TEST(PlatformManual, GivesEveryOffsetBitAndCodeOfTheHeader) {
  std::map<std::string, std::string> documented;
  for (const auto& row : matches_in(kRegisterPage, R"(\n\| `(k\w+)` \| (\w+) \|)"))
    documented[row[0]] = row[1];
  std::map<std::string, std::string> declared;
  for (const auto& row :
       matches_in("model/include/warpsim/registers.h", R"(\b(k[A-Z]\w*) = (\w+)[,;])"))
    declared[row[0]] = row[1];
  EXPECT_GT(declared.size(), 40);
  EXPECT_EQ(documented, declared);
}

TEST(PlatformManual, GivesTheLayoutOfTheDescriptor) {
  using D = reg::Descriptor;
  const std::map<std::string, size_t> offsets{
      {"size", offsetof(D, size)},
      {"flags", offsetof(D, flags)},
      {"ptx", offsetof(D, ptx)},
      {"name", offsetof(D, name)},
      {"parameters", offsetof(D, parameters)},
      {"variables", offsetof(D, variables)},
      {"heap", offsetof(D, heap)},
      {"print", offsetof(D, print)},
      {"grid", offsetof(D, grid)},
      {"block", offsetof(D, block)},
      {"dynamic_shared_bytes", offsetof(D, dynamic_shared_bytes)},
      {"stack_bytes", offsetof(D, stack_bytes)},
      {"max_cycles", offsetof(D, max_cycles)},
      {"textures", offsetof(D, textures)}};
  size_t end = 0;
  for (const auto& row : matches_in(kRegisterPage, R"(\n\| `([a-z_]+)` \| (\d+) \| (\d+) \|)")) {
    EXPECT_EQ(std::stoul(row[1]), offsets.at(row[0])) << row[0];
    EXPECT_EQ(std::stoul(row[1]), end) << row[0];
    end += std::stoul(row[2]);
  }
  EXPECT_EQ(end, sizeof(D));
}

TEST_F(ControlSocket, AllowsTheAccessesThatTheManualGivesAndNoOthers) {
  std::map<uint64_t, std::string> allowed;
  for (const auto& row :
       matches_in(kRegisterPage, R"(\n\| `k\w+` \| (\w+) \| (\d+) \| (RW|R|W) \|)")) {
    for (uint64_t i = 0; i < std::stoul(row[1]); i += 4)
      allowed[std::stoul(row[0], nullptr, 16) + i] = row[2];
  }
  for (uint64_t offset = 0; offset < reg::kSpanBytes; offset += 4) {
    const auto letter = [&](tlm::tlm_command command, const char* if_allowed) {
      const tlm::tlm_response_status status = answer_to(command, offset, 4);
      EXPECT_EQ(status == tlm::TLM_ADDRESS_ERROR_RESPONSE, !allowed.contains(offset)) << offset;
      return std::string(status == tlm::TLM_OK_RESPONSE ? if_allowed : "");
    };
    const std::string access = letter(kRead, "R") + letter(kWrite, "W");
    EXPECT_EQ(access, allowed[offset]) << fmt::format("{:#x}", offset);
  }
}

}  // namespace
}  // namespace warpsim::test
