#include "cuda/jit_options.h"

#include <unistd.h>

#include <fmt/format.h>

#include "compiler/ptx/limits.h"
#include "support/error.h"
#include "support/files.h"
#include "support/messages.h"

namespace warpsim::cudart {

JitOptions::JitOptions(unsigned count, const CUjit_option* options, void** values) {
  require(count == 0 || (options != nullptr && values != nullptr));
  for (unsigned i = 0; i < count; ++i) {
    require(options[i] >= 0);
    values_[options[i]] = &values[i];
    given_[options[i]] = address_of(values[i]);
  }
  if (given_.contains(CU_JIT_GLOBAL_SYMBOL_NAMES))
    throw UnsupportedError("CU_JIT_GLOBAL_SYMBOL_NAMES is not supported");
  // It is a float, and compiling takes no simulated time.
  if (values_.contains(CU_JIT_WALL_TIME)) *values_[CU_JIT_WALL_TIME] = nullptr;
  std::ignore = write_log(CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, "");
  std::ignore = write_log(CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, "");
}

bool JitOptions::write_log(CUjit_option buffer, CUjit_option size, std::string_view text) const {
  if (!given_.contains(buffer) || !given_.contains(size)) return false;
  auto* log = static_cast<char*>(pointer_to(given_.at(buffer)));
  const uint32_t room = low_word(given_.at(size));
  if (log == nullptr || room == 0) return false;
  const size_t length = text.copy(log, room - 1);
  log[length] = '\0';
  *values_.at(size) = pointer_to(length);
  return true;
}

void JitOptions::report_mistakes(cudaError_t error, const std::function<void()>& compile) const {
  try {
    compile();
  } catch (const InputError& mistake) {
    if (!write_log(CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, mistake.what()))
      report("error", mistake.what());
    throw ApiError{error};
  }
}

ModuleCode JitOptions::read(std::string_view image, const std::string& origin,
                            const GpuConfig& config) const {
  ModuleCode code;
  report_mistakes(cudaErrorInvalidKernelImage,
                  [&] { code = read_module(image, origin, CodeChoice::of(config.gpu)); });
  if (code.texts.empty()) {
    throw UnsupportedError(
        fmt::format("{} holds no PTX, and machine code is not supported. Compile it to PTX, or "
                    "with -lineinfo, which keeps the PTX in "
                    "a cubin. For Triton, unset TRITON_DISABLE_LINE_INFO; for CuPy, set "
                    "CUPY_COMPILE_WITH_PTX=1; for PyCUDA, add "
                    "-lineinfo to the options",
                    origin));
  }
  const uint32_t limit =
      given_.contains(CU_JIT_MAX_REGISTERS) ? low_word(given_.at(CU_JIT_MAX_REGISTERS)) : 0;
  // Machine code has its registers already.
  if (limit != 0 && code.registers.empty()) {
    for (std::string& text : code.texts) limit_registers(text, limit);
  }
  return code;
}

std::string read_image_file(const char* path) {
  require(path != nullptr);
  require(access(path, R_OK) == 0, cudaErrorFileNotFound);
  return read_file(path, ptx::kMaxTextBytes);
}

}  // namespace warpsim::cudart
