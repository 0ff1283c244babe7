#include "system/interruption.h"

namespace warpsim {
namespace {

volatile std::sig_atomic_t caught_signal = 0;

void note_signal(int signal) { caught_signal = signal; }

}  // namespace

Interruption::Interruption() {
  for (size_t i = 0; i < kSignals.size(); ++i) {
    struct sigaction present {};
    sigaction(kSignals[i], nullptr, &present);
    taken_[i] = present.sa_handler == SIG_DFL;
    if (taken_[i]) std::signal(kSignals[i], note_signal);
  }
}

Interruption::~Interruption() {
  // The process is about to end, and `warpsim run` may be passing the same signal on to it.
  if (caught_signal != 0) return;
  for (size_t i = 0; i < kSignals.size(); ++i) {
    if (taken_[i]) std::signal(kSignals[i], SIG_DFL);
  }
}

int Interruption::caught() { return caught_signal; }

}  // namespace warpsim
