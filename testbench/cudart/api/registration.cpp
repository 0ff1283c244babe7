#include "cudart/runtime.h"
#include "support/error.h"

// What the compiler's start-up code calls. These take the lock like any other call.
namespace warpsim::cudart {
namespace {

Registry::Binary& binary_of(void** handle) { return *reinterpret_cast<Registry::Binary*>(handle); }

}  // namespace

extern "C" {

void** __cudaRegisterFatBinary(const void* wrapper) {
  void** handle = nullptr;
  early_call([&](Runtime& runtime) {
    handle = reinterpret_cast<void**>(&runtime.registry.add_binary(wrapper));
  });
  return handle;
}

void __cudaRegisterFatBinaryEnd(void** /*handle*/) {}

void __cudaUnregisterFatBinary(void** handle) {
  early_call([&](Runtime& runtime) {
    runtime.finish_launched();
    runtime.registry.remove_binary(binary_of(handle));
  });
}

// The three that follow are passed more arguments, which the PTX makes redundant.
void __cudaRegisterFunction(void** handle, const void* stub, const char* name) {
  early_call([&](Runtime& runtime) { runtime.registry.add_name(stub, binary_of(handle), name); });
}

void __cudaRegisterVar(void** handle, const void* shadow, const char* /*address*/,
                       const char* name) {
  // A managed variable from clang has no address yet, and will go by its device address.
  if (shadow != nullptr) __cudaRegisterFunction(handle, shadow, name);
}

void __cudaRegisterManagedVar(void** handle, void** pointer, const char* /*address*/,
                              const char* name) {
  early_call([&](Runtime& /*runtime*/) { binary_of(handle).managed.push_back({name, pointer}); });
}

// warpsim's own, for the programs that it builds with clang.
void __cudaBindManagedVariables() {
  early_call([](Runtime& runtime) {
    runtime.registry.bind_managed(managed_references(), runtime.device());
  });
}

char __cudaInitModule(void** handle) {
  early_call([&](Runtime& runtime) {
    if (handle == nullptr) {
      throw InputError(
          "a global constructor uses a managed variable before -rdc has registered it; "
          "give warpsim the source files, which it builds so that this works");
    }
    runtime.registry.load(binary_of(handle), runtime.device());
  });
  return 1;
}
}

}  // namespace warpsim::cudart
