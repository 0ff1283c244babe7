#pragma once

#include <functional>
#include <map>
#include <string>

#include "cuda/driver_call.h"
#include "loader/module_image.h"

namespace warpsim::cudart {

/// What a program asks of the driver's compiler. Of the options that change the code, only the
/// limit on registers is followed.
class JitOptions {
 public:
  JitOptions() = default;
  /// Some values are written back, so `values` must outlive this. Throws ApiError.
  JitOptions(unsigned count, const CUjit_option* options, void** values);

  /// Throws ApiError if the image is damaged, and UnsupportedError if it has no PTX.
  [[nodiscard]] ModuleCode read(std::string_view image, const std::string& origin,
                                const GpuConfig& config) const;
  /// Turns an InputError of `compile` into ApiError{error}. The message goes to the program's log
  /// or, if it has none, to standard error.
  void report_mistakes(cudaError_t error, const std::function<void()>& compile) const;

 private:
  /// False if the program gave no room.
  [[nodiscard]] bool write_log(CUjit_option buffer, CUjit_option size, std::string_view text) const;

  std::map<CUjit_option, void**> values_;
  /// By option, each value as it was given.
  std::map<CUjit_option, uint64_t> given_;
};

/// Throws ApiError if it cannot be read.
std::string read_image_file(const char* path);

}  // namespace warpsim::cudart
