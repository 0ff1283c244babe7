#pragma once

#include <map>
#include <string>
#include <systemc>
#include <tlm>
#include <vector>

namespace warpsim::test {

/// Goes between two sockets, passes every call on, and notes each breach of the base protocol.
/// It also holds the exclusion rules to annotated time, not only to the order of calls.
class ProtocolChecker final : public sc_core::sc_module,
                              private tlm::tlm_fw_transport_if<>,
                              private tlm::tlm_bw_transport_if<> {
 public:
  tlm::tlm_target_socket<> above{"above"};
  tlm::tlm_initiator_socket<> below{"below"};

  explicit ProtocolChecker(const sc_core::sc_module_name& name);

  /// Non-blocking transactions that have begun and not ended.
  [[nodiscard]] size_t outstanding() const { return open_.size(); }

  std::vector<std::string> violations;
  size_t requests = 0;
  size_t most_outstanding = 0;

 private:
  using Payload = tlm::tlm_generic_payload;

  /// What nobody may change during a transaction. An interconnect may change the address.
  struct Attributes {
    explicit Attributes(const Payload& payload);
    bool operator==(const Attributes&) const = default;

    tlm::tlm_command command;
    const uint8_t* data;
    uint32_t length;
    const uint8_t* enables;
    uint32_t streaming_width;
    std::vector<uint8_t> written;
  };
  struct Open {
    Attributes attributes;
    tlm::tlm_phase phase;
    sc_core::sc_time time;
  };
  /// One of the two exclusion rules.
  struct Channel {
    const Payload* holder = nullptr;
    sc_core::sc_time free_time;
  };

  void b_transport(Payload& payload, sc_core::sc_time& delay) override;
  tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  tlm::tlm_sync_enum nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  bool get_direct_mem_ptr(Payload& query, tlm::tlm_dmi& dmi) override;
  void invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) override;
  unsigned transport_dbg(Payload& payload) override;

  void require(bool condition, const char* violation);
  void check_new(const Payload& payload);
  void check_response(const Payload& payload, const Attributes& attributes);
  void enter(Payload& payload, const tlm::tlm_phase& phase, const sc_core::sc_time& delay,
             bool from_initiator);
  void begin(Payload& payload, const sc_core::sc_time& time);
  void complete(Payload& payload, const sc_core::sc_time& delay, bool by_initiator);
  void take(Channel& channel, const Payload& payload, const sc_core::sc_time& time,
            const char* violation);
  static void give_up(Channel& channel, const Payload& payload, const sc_core::sc_time& time);

  std::map<const Payload*, Open> open_;
  Channel request_;
  Channel response_;
  bool invalidating_ = false;
};

}  // namespace warpsim::test
