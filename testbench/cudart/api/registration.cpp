#include "cudart/runtime.h"

// What the compiler's start-up code calls. These take the lock like any other call.
namespace warpsim::cudart {
namespace {

Registry::Binary& binary_of(void** handle) { return *reinterpret_cast<Registry::Binary*>(handle); }

}  // namespace

extern "C" {

void** __cudaRegisterFatBinary(const void* wrapper) {
  void** handle = nullptr;
  host_call([&](Runtime& runtime) {
    handle = reinterpret_cast<void**>(&runtime.registry.add_binary(wrapper));
  });
  return handle;
}

void __cudaRegisterFatBinaryEnd(void** /*handle*/) {}

void __cudaUnregisterFatBinary(void** handle) {
  host_call([&](Runtime& runtime) {
    runtime.synchronize();
    runtime.registry.remove_binary(binary_of(handle));
  });
}

// The three that follow are passed more arguments, which the PTX makes redundant.
void __cudaRegisterFunction(void** handle, const void* stub, const char* name) {
  host_call([&](Runtime& runtime) { runtime.registry.add_name(stub, binary_of(handle), name); });
}

void __cudaRegisterVar(void** handle, const void* shadow, const char* /*address*/,
                       const char* name) {
  __cudaRegisterFunction(handle, shadow, name);
}

void __cudaRegisterManagedVar(void** handle, void** pointer, const char* /*address*/,
                              const char* name) {
  host_call([&](Runtime& /*runtime*/) { binary_of(handle).managed[pointer] = name; });
}

char __cudaInitModule(void** handle) {
  host_call([&](Runtime& runtime) { runtime.registry.load(binary_of(handle), runtime.device()); });
  return 1;
}
}

}  // namespace warpsim::cudart
