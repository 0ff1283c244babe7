#include "support/messages.h"

#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>

namespace warpsim {

void report(std::string_view severity, std::string_view message) {
  const std::string line = fmt::format("warpsim: {}: {}\n", severity, message);
  std::fputs(line.c_str(), stderr);
  if (const char* copy = std::getenv(kReportsVariable)) std::ofstream(copy, std::ios::app) << line;
}

}  // namespace warpsim
