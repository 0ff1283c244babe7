#pragma once

#include "harness/kernel_bench.h"
#include "isa/disassembly.h"

// The disassembly of a test's kernel.
namespace warpsim::test {

inline std::vector<std::string> listing_of(const Program& program) {
  std::vector<std::string> lines;
  lines.reserve(program.length);
  for (uint32_t pc = 0; pc < program.length; ++pc) lines.push_back(disassemble(program, pc));
  return lines;
}

inline std::vector<std::string> shaped(const char* gpu, const std::string& body,
                                       const std::vector<std::string>& settings = {},
                                       const std::string& before = "") {
  return listing_of(KernelBench(gpu, settings).lower(kernel_of(body, before)));
}

inline size_t position_of(const std::vector<std::string>& lines, const std::string& part) {
  const auto has_part = [&](const std::string& line) {
    return line.find(part) != std::string::npos;
  };
  const auto found = std::find_if(lines.begin(), lines.end(), has_part);
  EXPECT_NE(found, lines.end()) << part;
  return static_cast<size_t>(found - lines.begin());
}

}  // namespace warpsim::test
