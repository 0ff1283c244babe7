// A library is a module that no context owns, and a CUkernel is its CUfunction.
#include <algorithm>

#include "cuda/device_runtime.h"
#include "cuda/jit_options.h"
#include "cudart/kernel.h"

namespace warpsim::cudart {
namespace {

constexpr const char* kLoadedModule = "a loaded module";

template <class Handle>
void load_module(Runtime& runtime, Handle* handle, std::string_view image,
                 const std::string& origin, const JitOptions& options) {
  require(handle != nullptr);
  runtime.require_no_fault();
  CUctx_st* context = std::is_same_v<Handle, CUmodule> ? &runtime.contexts.current() : nullptr;
  ModuleCode code = options.read(image, origin, runtime.config());
  add_device_runtime(code.texts);
  options.report_mistakes(cudaErrorInvalidPtx, [&] {
    *handle = reinterpret_cast<Handle>(
        &runtime.registry.add_module(std::move(code), context, runtime.device()));
  });
}

std::string_view given_image(const void* start) {
  require(start != nullptr);
  return image_at(start);
}

CUfunction function_named(const std::string& name) {
  return reinterpret_cast<CUfunction>(const_cast<std::string*>(&name));
}

}  // namespace

extern "C" {

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count,
                            CUjit_option* options, void** values) {
  return driver_call([&](Runtime& runtime) {
    load_module(runtime, module, given_image(image), kLoadedModule, {count, options, values});
  });
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return cuModuleLoadDataEx(module, image, 0, nullptr, nullptr);
}

CUresult cuModuleLoad(CUmodule* module, const char* path) {
  return driver_call([&](Runtime& runtime) {
    const std::string image = read_image_file(path);
    load_module(runtime, module, image, path, {});
  });
}

CUresult cuLibraryLoadData(CUlibrary* library, const void* image, CUjit_option* options,
                           void** values, unsigned count, CUlibraryOption* /*hints*/,
                           void** /*hint_values*/, unsigned /*hint_count*/) {
  return driver_call([&](Runtime& runtime) {
    load_module(runtime, library, given_image(image), kLoadedModule, {count, options, values});
  });
}

CUresult cuLibraryLoadFromFile(CUlibrary* library, const char* path, CUjit_option* options,
                               void** values, unsigned count, CUlibraryOption* /*hints*/,
                               void** /*hint_values*/, unsigned /*hint_count*/) {
  return driver_call([&](Runtime& runtime) {
    const std::string image = read_image_file(path);
    load_module(runtime, library, image, path, {count, options, values});
  });
}

CUresult cuLibraryGetModule(CUmodule* module, CUlibrary library) {
  return driver_call([&](Runtime& runtime) {
    give(module, reinterpret_cast<CUmodule>(&runtime.registry.module_at(library)));
  });
}

CUresult cuModuleUnload(CUmodule module) {
  return driver_call([&](Runtime& runtime) {
    const LoadedImage* image = runtime.registry.module_at(module).image;
    if (image != nullptr && !image->storage.empty()) runtime.drain();
    // Another thread may have unloaded it meanwhile.
    runtime.registry.remove_module(runtime.registry.module_at(module), runtime.device());
  });
}

CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode* mode) {
  return driver_call([&](Runtime& /*runtime*/) { give(mode, CU_MODULE_LAZY_LOADING); });
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  return driver_call([&](Runtime& runtime) {
    const std::set<std::string>& kernels = runtime.registry.module_at(module).kernels;
    require(name != nullptr);
    require(kernels.contains(name), cudaErrorSymbolNotFound);
    give(function, function_named(*kernels.find(name)));
  });
}

CUresult cuModuleGetFunctionCount(unsigned* count, CUmodule module) {
  return driver_call([&](Runtime& runtime) {
    give(count, low_word(runtime.registry.module_at(module).kernels.size()));
  });
}

CUresult cuModuleEnumerateFunctions(CUfunction* functions, unsigned room, CUmodule module) {
  return driver_call([&](Runtime& runtime) {
    const std::set<std::string>& kernels = runtime.registry.module_at(module).kernels;
    require(functions != nullptr);
    auto kernel = kernels.begin();
    for (unsigned i = 0; i < room && kernel != kernels.end(); ++i)
      functions[i] = function_named(*kernel++);
  });
}

CUresult cuModuleGetGlobal_v2(CUdeviceptr* address, size_t* bytes, CUmodule module,
                              const char* name) {
  return driver_call([&](Runtime& runtime) {
    Registry::Binary& binary = runtime.registry.module_at(module);
    require(name != nullptr && (address != nullptr || bytes != nullptr));
    runtime.registry.load(binary, runtime.device());
    const ptx::Symbol* symbol = binary.image->image.find(name);
    const VariableAddresses& addresses = binary.image->variables.addresses;
    require(symbol != nullptr, cudaErrorSymbolNotFound);
    require(addresses.contains(symbol->variable));
    give_if_wanted(address, addresses.at(symbol->variable));
    give_if_wanted(bytes, symbol->variable->bytes());
  });
}

CUresult cuFuncGetModule(CUmodule* module, CUfunction function) {
  return driver_call([&](Runtime& runtime) {
    find_kernel(runtime, function);
    give(module, reinterpret_cast<CUmodule>(&runtime.registry.binary_of(function)));
  });
}
}

}  // namespace warpsim::cudart
