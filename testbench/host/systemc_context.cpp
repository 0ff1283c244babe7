#include "host/systemc_context.h"

#include <cstdlib>
#include <systemc>

// The SystemC library will not load without this symbol, though nothing here ever calls it.
extern "C" [[gnu::visibility("default")]] int sc_main(int /*argc*/, char** /*argv*/) { return 1; }

namespace warpsim {

SystemcContext::SystemcContext() {
  setenv("SC_COPYRIGHT_MESSAGE", "DISABLE", 0);
  context_ = std::make_unique<sc_core::sc_simcontext>();
  enter();
}

SystemcContext::~SystemcContext() {
  enter();
  context_.reset();
  enter();
}

void SystemcContext::elaborate() const { context_->initialize(); }

void SystemcContext::enter() const {
  sc_core::sc_curr_simcontext = sc_core::sc_default_global_context = context_.get();
}

}  // namespace warpsim
