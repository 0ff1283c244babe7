#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "host/argument_syntax.h"
#include "host/device.h"

namespace warpsim::cli {

/// The parameters of a bare kernel, made from --arg options, and the buffers behind them.
class KernelArguments {
 public:
  /// Throws InputError for an argument that does not suit its parameter.
  KernelArguments(const std::vector<std::string>& arguments, const Program& program,
                  Device& device);

  [[nodiscard]] const std::vector<uint8_t>& parameters() const { return parameters_; }
  void save_outputs() const;

 private:
  struct Output {
    std::filesystem::path path;
    Region region;
  };

  std::string bytes_of_argument(const ArgumentSyntax& argument, Device& device);
  /// Returns its address.
  uint64_t add_buffer(const ArgumentSyntax& argument, Device& device);

  std::vector<uint8_t> parameters_;
  std::vector<Output> outputs_;
};

}  // namespace warpsim::cli
