#pragma once

#include <memory>
#include <span>
#include <string>
#include <systemc>
#include <tlm>

// TLM-2.0 sockets for warpsim's own protocols. Payloads carry their times as cycles, because a
// module that runs ahead has left SystemC time behind; the delay argument is always zero.
namespace warpsim {

template <class Payload>
struct Protocol {
  using tlm_payload_type = Payload;
  using tlm_phase_type = tlm::tlm_phase;
};

template <class Payload>
using InitiatorSocket = tlm::tlm_initiator_socket<32, Protocol<Payload>>;
template <class Payload>
using TargetSocket = tlm::tlm_target_socket<32, Protocol<Payload>>;
/// For any number of peers, which are numbered in the order that they were bound.
template <class Payload>
using CommonInitiatorSocket = tlm::tlm_initiator_socket<32, Protocol<Payload>, 0>;
template <class Payload>
using CommonTargetSocket =
    tlm::tlm_target_socket<32, Protocol<Payload>, 0, sc_core::SC_ZERO_OR_MORE_BOUND>;

/// Sockets called NAME_0, NAME_1 and so on. A large chip has thousands of these arrays, and an
/// sc_vector takes about as long to build as the socket in it.
template <class Socket>
class SocketArray : public std::span<Socket> {
 public:
  SocketArray(const std::string& name, size_t count)
      : std::span<Socket>(std::allocator<Socket>().allocate(count), count) {
    for (size_t i = 0; i < count; ++i)
      std::construct_at(this->data() + i, (name + '_' + std::to_string(i)).c_str());
  }
  SocketArray(const SocketArray&) = delete;
  SocketArray& operator=(const SocketArray&) = delete;
  ~SocketArray() {
    std::destroy(this->rbegin(), this->rend());
    std::allocator<Socket>().deallocate(this->data(), this->size());
  }
};

inline tlm::tlm_sync_enum refuse_call(const char* call) {
  SC_REPORT_ERROR("warpsim: this protocol does not use", call);
  return tlm::TLM_COMPLETED;
}

/// The forward interface, refusing every call that a protocol does not override.
template <class Payload>
class Target : public tlm::tlm_fw_transport_if<Protocol<Payload>> {
 public:
  void b_transport(Payload& /*payload*/, sc_core::sc_time& /*delay*/) override {
    refuse_call("b_transport");
  }
  tlm::tlm_sync_enum nb_transport_fw(Payload& /*payload*/, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    return refuse_call("nb_transport_fw");
  }
  bool get_direct_mem_ptr(Payload& /*payload*/, tlm::tlm_dmi& /*dmi*/) override { return false; }
  unsigned transport_dbg(Payload& /*payload*/) override { return 0; }
};

/// The backward interface, likewise.
template <class Payload>
class Initiator : public tlm::tlm_bw_transport_if<Protocol<Payload>> {
 public:
  tlm::tlm_sync_enum nb_transport_bw(Payload& /*payload*/, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    return refuse_call("nb_transport_bw");
  }
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) override {}
};

/// An initiator socket for a protocol that has no backward calls.
template <class Payload>
class OneWaySocket final : public InitiatorSocket<Payload> {
 public:
  explicit OneWaySocket(const char* name) : InitiatorSocket<Payload>(name) {
    this->bind(no_backward_path_);
  }

  void send(Payload& payload) {
    sc_core::sc_time delay;
    target_->b_transport(payload, delay);
  }

 private:
  void end_of_elaboration() override { target_ = this->operator->(); }

  tlm::tlm_blocking_transport_if<Payload>* target_ = nullptr;
  Initiator<Payload> no_backward_path_;
};

/// The nb_transport calls of one socket. It looks up their receiver once, since a socket is large
/// and the way through it is long.
template <class Payload>
class ForwardPath {
 public:
  explicit ForwardPath(InitiatorSocket<Payload>& socket) : port_(socket) {}
  ForwardPath(CommonInitiatorSocket<Payload>& socket, uint32_t peer) : port_(socket), peer_(peer) {}

  tlm::tlm_sync_enum begin_request(Payload& payload) {
    if (target_ == nullptr) [[unlikely]]
      target_ = port_[static_cast<int>(peer_)];
    tlm::tlm_phase phase = tlm::BEGIN_REQ;
    sc_core::sc_time delay;
    return target_->nb_transport_fw(payload, phase, delay);
  }

 private:
  tlm::tlm_fw_nonblocking_transport_if<Payload>* target_ = nullptr;
  sc_core::sc_port_b<tlm::tlm_fw_transport_if<Protocol<Payload>>>& port_;
  uint32_t peer_ = 0;
};

template <class Payload>
class BackwardPath {
 public:
  explicit BackwardPath(TargetSocket<Payload>& socket) : port_(socket.get_base_port()) {}
  BackwardPath(CommonTargetSocket<Payload>& socket, uint32_t peer)
      : port_(socket.get_base_port()), peer_(peer) {}

  void call_back(Payload& payload, tlm::tlm_phase phase) {
    if (initiator_ == nullptr) [[unlikely]]
      initiator_ = port_[static_cast<int>(peer_)];
    sc_core::sc_time delay;
    initiator_->nb_transport_bw(payload, phase, delay);
  }

 private:
  tlm::tlm_bw_nonblocking_transport_if<Payload>* initiator_ = nullptr;
  sc_core::sc_port_b<tlm::tlm_bw_transport_if<Protocol<Payload>>>& port_;
  uint32_t peer_ = 0;
};

template <class Payload>
tlm::tlm_sync_enum begin_request(InitiatorSocket<Payload>& socket, Payload& payload) {
  return ForwardPath<Payload>(socket).begin_request(payload);
}

template <class Payload>
void call_back(TargetSocket<Payload>& socket, Payload& payload, tlm::tlm_phase phase) {
  BackwardPath<Payload>(socket).call_back(payload, phase);
}

template <class Payload>
void call_back(CommonTargetSocket<Payload>& socket, uint32_t peer, Payload& payload,
               tlm::tlm_phase phase) {
  BackwardPath<Payload>(socket, peer).call_back(payload, phase);
}

}  // namespace warpsim
