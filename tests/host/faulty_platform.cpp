#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>
#include <warpsim/platform.h>

namespace {

/// Goes wrong in the way that its argument names. Without one, it only waits before each access.
class FaultyPlatform final : public sc_core::sc_module {
 public:
  FaultyPlatform(const sc_core::sc_module_name& name, const warpsim::PlatformSetup& setup)
      : sc_module(name), fault_(setup.argument) {
    above_.register_b_transport(this, &FaultyPlatform::b_transport);
    if (fault_ != "unbound") setup.gpu.memory.bind(above_);
    below_.bind(setup.storage);
  }

 private:
  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    if (fault_ == "silent") wait(never_);
    if (fault_ == "throws") throw std::runtime_error("a bank is on fire");
    if (fault_ == "stops") sc_core::sc_stop();
    wait(3, sc_core::SC_NS);
    payload.set_response_status(fault_ == "error" ? tlm::TLM_ADDRESS_ERROR_RESPONSE
                                                  : tlm::TLM_OK_RESPONSE);
    if (fault_.empty()) below_->b_transport(payload, delay);
  }

  std::string fault_;
  sc_core::sc_event never_;
  tlm_utils::simple_target_socket<FaultyPlatform> above_{"above"};
  tlm_utils::simple_initiator_socket<FaultyPlatform> below_{"below"};
};

}  // namespace

WARPSIM_EXPORT_PLATFORM(FaultyPlatform)
