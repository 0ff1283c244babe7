#include <fmt/format.h>

#include "reference/page.h"

int main() {
  fmt::print(
      "# Parameters and counters\n\n"
      "`scripts/reference` writes this page from the code. `warpsim config --gpu NAME` prints a "
      "chip's values.\n[Presets](presets.md) says how to spell them and which act "
      "together, and\n[Statistics](statistics.md) where the counters go.\n{}{}",
      warpsim::reference::parameter_sections(), warpsim::reference::counter_sections());
}
