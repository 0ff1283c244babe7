#include "ip/protocol_checker.h"

#include <gmock/gmock.h>

#include <array>
#include <functional>

#include "host/systemc_context.h"

namespace warpsim::test {
namespace {

/// Both ends of a socket, which do whatever a test tells them to.
class ScriptedEnds final : public sc_core::sc_module,
                           public tlm::tlm_fw_transport_if<>,
                           public tlm::tlm_bw_transport_if<>,
                           public tlm::tlm_mm_interface {
 public:
  using Payload = tlm::tlm_generic_payload;

  SC_HAS_PROCESS(ScriptedEnds);
  explicit ScriptedEnds(const sc_core::sc_module_name& name) : sc_module(name) {
    initiator.bind(static_cast<tlm::tlm_bw_transport_if<>&>(*this));
    target.bind(static_cast<tlm::tlm_fw_transport_if<>&>(*this));
    SC_METHOD(start);
  }

  void b_transport(Payload& payload, sc_core::sc_time& /*delay*/) override {
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }
  tlm::tlm_sync_enum nb_transport_fw(Payload& /*payload*/, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    return answer;
  }
  tlm::tlm_sync_enum nb_transport_bw(Payload& /*payload*/, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    return answer;
  }
  bool get_direct_mem_ptr(Payload& /*query*/, tlm::tlm_dmi& /*dmi*/) override { return true; }
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) override {
    act();
  }
  unsigned transport_dbg(Payload& payload) override { return payload.get_data_length() + 1; }
  void free(Payload* /*payload*/) override {}
  void start() { act(); }  // NOLINT(readability-make-member-function-const): a process cannot be.
  void act() const {
    if (action) action();
  }

  tlm::tlm_initiator_socket<> initiator{"initiator"};
  tlm::tlm_target_socket<> target{"target"};
  tlm::tlm_sync_enum answer = tlm::TLM_ACCEPTED;
  /// Done in an SC_METHOD when the simulation starts, and at each invalidation.
  std::function<void()> action;
};

class PlantedViolation : public testing::Test {
 protected:
  using Payload = tlm::tlm_generic_payload;

  PlantedViolation() {
    ends_.initiator.bind(checker_.above);
    checker_.below.bind(ends_.target);
    for (Payload* payload : {&a_, &b_}) {
      payload->set_mm(&ends_);
      payload->acquire();
      payload->set_write();
      payload->set_data_ptr(data_.data());
      payload->set_data_length(4);
      payload->set_streaming_width(4);
    }
  }

  void forward(Payload& payload, tlm::tlm_phase phase, double nanoseconds = 0) {
    if (!sc_core::sc_is_running()) sc_core::sc_start(sc_core::SC_ZERO_TIME);
    sc_core::sc_time delay(nanoseconds, sc_core::SC_NS);
    ends_.initiator->nb_transport_fw(payload, phase, delay);
  }
  void backward(Payload& payload, tlm::tlm_phase phase, double nanoseconds = 0) {
    sc_core::sc_time delay(nanoseconds, sc_core::SC_NS);
    ends_.target->nb_transport_bw(payload, phase, delay);
  }
  void respond(Payload& payload, double nanoseconds = 0) {
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
    backward(payload, tlm::BEGIN_RESP, nanoseconds);
  }
  void expect_only(const std::vector<std::string>& violations) const {
    EXPECT_EQ(checker_.violations, violations);
  }

  SystemcContext context_;
  ScriptedEnds ends_{"ends"};
  ProtocolChecker checker_{"checker"};
  std::array<uint8_t, 4> data_{};
  Payload a_;
  Payload b_;
};

TEST_F(PlantedViolation, NoneIsSeenInOverlappingTransactionsThatSkipAPhase) {
  forward(a_, tlm::BEGIN_REQ);
  backward(a_, tlm::END_REQ, 1);
  forward(b_, tlm::BEGIN_REQ, 1);
  respond(b_, 2);
  forward(b_, tlm::END_RESP, 3);
  EXPECT_EQ(checker_.outstanding(), 1);
  ends_.answer = tlm::TLM_COMPLETED;
  respond(a_, 3);
  expect_only({});
  EXPECT_EQ(checker_.outstanding(), 0);
}

TEST_F(PlantedViolation, ARequestBeforeTheLastHasEnded) {
  forward(a_, tlm::BEGIN_REQ);
  forward(b_, tlm::BEGIN_REQ);
  expect_only({"request exclusion"});
}

TEST_F(PlantedViolation, ARequestThatIgnoresTheDelayOfEndRequest) {
  forward(a_, tlm::BEGIN_REQ);
  backward(a_, tlm::END_REQ, 5);
  forward(b_, tlm::BEGIN_REQ, 4);
  expect_only({"request exclusion"});
}

TEST_F(PlantedViolation, AResponseBeforeTheLastHasEnded) {
  forward(a_, tlm::BEGIN_REQ);
  respond(a_);
  forward(b_, tlm::BEGIN_REQ);
  respond(b_);
  expect_only({"response exclusion"});
}

TEST_F(PlantedViolation, PhasesOutOfOrderOrFromTheWrongSide) {
  forward(a_, tlm::BEGIN_REQ);
  forward(a_, tlm::END_REQ);
  backward(a_, tlm::END_REQ);
  backward(b_, tlm::END_REQ);
  forward(a_, tlm::END_RESP);
  expect_only({"phase from the wrong side", "phase out of order", "phase outside a transaction",
               "phase out of order"});
}

TEST_F(PlantedViolation, AResponseDatedBeforeItsRequest) {
  forward(a_, tlm::BEGIN_REQ, 10);
  respond(a_, 9);
  expect_only({"time went backwards"});
}

TEST_F(PlantedViolation, EarlyCompletionWithoutAResponse) {
  forward(a_, tlm::BEGIN_REQ);
  ends_.answer = tlm::TLM_COMPLETED;
  backward(a_, tlm::END_REQ);
  forward(b_, tlm::BEGIN_REQ);
  expect_only({"completed before its response", "no response status"});
}

TEST_F(PlantedViolation, WriteDataThatChangesAndAPayloadUsedTwice) {
  forward(a_, tlm::BEGIN_REQ);
  data_[2] = 1;
  respond(a_);
  forward(a_, tlm::BEGIN_REQ);
  expect_only({"attributes changed", "payload reused while in progress", "stale response status"});
}

TEST_F(PlantedViolation, APayloadThatIsNotSetUp) {
  Payload bare;
  bare.set_dmi_allowed(true);
  bare.set_byte_enable_ptr(data_.data());
  forward(bare, tlm::BEGIN_REQ);
  expect_only({"no memory manager or no reference", "no data", "no streaming width",
               "no byte enable length", "stale DMI hint"});
}

TEST_F(PlantedViolation, BlockingTransportFromAMethod) {
  ends_.action = [this] {
    sc_core::sc_time delay;
    ends_.initiator->b_transport(a_, delay);
  };
  sc_core::sc_start(sc_core::SC_ZERO_TIME);
  expect_only({"b_transport from a method"});
}

TEST_F(PlantedViolation, MisuseOfDmiAndDebugTransport) {
  sc_core::sc_start(sc_core::SC_ZERO_TIME);
  ends_.action = [this] {
    tlm::tlm_dmi dmi;
    dmi.allow_read();
    ends_.initiator->get_direct_mem_ptr(a_, dmi);
  };
  ends_.target->invalidate_direct_mem_ptr(0, 1);
  ends_.initiator->transport_dbg(a_);
  expect_only({"DMI requested during invalidation", "stale DMI descriptor",
               "DMI grant misses the address", "debug count too large"});
}

}  // namespace
}  // namespace warpsim::test
