// OpenBLAS reads its settings from the environment as it is loaded. The linker sends it here
// instead, so that results depend neither on the user's variables nor on the host's processor.
#include <string_view>

extern "C" const char* openblas_setting(const char* variable) asm("__wrap_getenv");

const char* openblas_setting(const char* variable) {
  const std::string_view name = variable;
  if (name == "OPENBLAS_NUM_THREADS") return "1";
#ifdef __x86_64__
  __builtin_cpu_init();
  if (name == "OPENBLAS_CORETYPE" && __builtin_cpu_supports("avx2") &&
      __builtin_cpu_supports("fma"))
    return "Haswell";
#endif
  return nullptr;
}
