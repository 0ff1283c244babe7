#pragma once

#include <map>
#include <string>

#include "isa/program.h"

namespace warpsim {

/// Kernels of two files can have one symbol, by which statistics would merge them.
class KernelSymbols {
 public:
  void make_unique(Program& program) {
    if (const uint32_t count = ++counts_[program.name]; count > 1)
      program.name += "." + std::to_string(count);
  }

 private:
  std::map<std::string, uint32_t> counts_;
};

}  // namespace warpsim
