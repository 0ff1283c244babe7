// How a program reaches the driver without linking it.
#include <dlfcn.h>
#include <execinfo.h>
#include <fmt/format.h>
#include <array>
#include <cstring>
#include <filesystem>

#include "cuda/driver_call.h"
#include "cuda/versions.h"
#include "support/error.h"

namespace warpsim::cudart {
namespace {

namespace fs = std::filesystem;

fs::path file_holding(const void* address) {
  Dl_info info{};
  return dladdr(address, &info) != 0 ? info.dli_fname : "";
}

/// Ours, which lies beside this library, whatever the program's search path holds.
void* driver_library() {
  const fs::path path = file_holding(&kDriverVersions).replace_filename("libcuda.so.1");
  void* library = dlopen(path.c_str(), RTLD_LAZY);
  if (library == nullptr) throw InputError(fmt::format("cannot load {}", path.string()));
  return library;
}

/// A function that is not supported is found, and refused only when it is called, since libraries
/// look up more than they use.
CUdriverProcAddressQueryResult find_function(const char* name, void** function, int version,
                                             cuuint64_t flags) {
  require(name != nullptr && flags <= CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
  give(function, nullptr);
  static void* const kLibrary = driver_library();
  const bool per_thread = flags == CU_GET_PROC_ADDRESS_DEFAULT
                              ? convention().per_thread_stream
                              : flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM;
  bool known = false;
  for (const DriverVersion& entry : kDriverVersions) {
    if (entry.name.substr(0, entry.name.find("_v")) != name) continue;
    known = true;
    if (entry.since <= version)
      *function = dlsym(
          kLibrary, fmt::format("{}{}", entry.name, per_thread ? entry.twin_suffix : "").c_str());
  }
  if (*function != nullptr) return CU_GET_PROC_ADDRESS_SUCCESS;
  return known ? CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
}

/// The first file on the stack that is not one of warpsim's.
fs::path calling_file() {
  std::array<void*, 32> frames{};
  backtrace(frames.data(), frames.size());
  const fs::path own_folder = file_holding(&kDriverVersions).parent_path();
  bool inside = false;
  for (const void* frame : frames) {
    const bool own = file_holding(frame).parent_path() == own_folder;
    if (inside && !own) return file_holding(frame);
    inside = inside || own;
  }
  return "the program";
}

/// The table without which NVIDIA's runtime does not start.
bool is_runtimes_table(const CUuuid& id) {
  return std::memcmp(id.bytes, "\x6b\xd5\xfb\x6c\x5b\xf4\xe7\x4a\x89\x87\xd9\x39\x12\xfd\x9d\xf9",
                     sizeof id) == 0;
}

}  // namespace

extern "C" {

CUresult cuGetProcAddress_v2(const char* name, void** function, int version, cuuint64_t flags,
                             CUdriverProcAddressQueryResult* status) {
  return as_result(early_call([&](Runtime& /*runtime*/) {
    give_if_wanted(status, find_function(name, function, version, flags));
  }));
}

CUresult cuGetProcAddress_v1(const char* name, void** function, int version, cuuint64_t flags) {
  const CUresult result = cuGetProcAddress_v2(name, function, version, flags, nullptr);
  return result == CUDA_SUCCESS && *function == nullptr ? CUDA_ERROR_NOT_FOUND : result;
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned version,
                                             unsigned long long flags,
                                             cudaDriverEntryPointQueryResult* status) {
  return host_call([&](Runtime& /*runtime*/) {
    const auto found = find_function(name, function, static_cast<int>(version), flags);
    give_if_wanted(status, static_cast<cudaDriverEntryPointQueryResult>(found));
  });
}

cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult* status) {
  return cudaGetDriverEntryPointByVersion(
      name, function, convention().api == Api::kRuntime12 ? 12000 : 13000, flags, status);
}

// The tables are not documented. NVIDIA's compilers ask for some, and do without.
CUresult cuGetExportTable(const void** table, const CUuuid* id) {
  give_if_wanted(table, nullptr);
  if (id == nullptr || !is_runtimes_table(*id)) return CUDA_ERROR_INVALID_VALUE;
  // Callers of a runtime that has failed to start often go on as if it had done their work, so this
  // ends even Python.
  warpsim_begin_call(Api::kRuntime13, false, false);
  return as_result(early_call([caller = calling_file()](Runtime& runtime) {
    runtime.runner();
    throw UnsupportedError(
        fmt::format("{} has a CUDA runtime linked in that warpsim cannot take over (it calls "
                    "cuGetExportTable). NVIDIA's compiled "
                    "libraries are not supported; relink one of your own with -cudart shared, or "
                    "do not strip it",
                    caller.string()));
  }));
}
}

}  // namespace warpsim::cudart
