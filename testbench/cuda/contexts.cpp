#include <bit>

#include "cuda/driver_call.h"
#include "support/error.h"

namespace warpsim::cudart {
namespace {

void check_context_flags(unsigned flags) {
  require(flags <= CU_CTX_FLAGS_MASK && std::popcount(flags & CU_CTX_SCHED_MASK) <= 1);
}

CUresult primary_call(CUdevice device, const CallBody& body) {
  return driver_call([&](Runtime& runtime) {
    require_device(device);
    body(runtime);
  });
}

CUctx_st& created_context(Runtime& runtime, CUcontext handle) {
  require(handle != nullptr);
  require(handle != &runtime.contexts.primary, cudaErrorDeviceUninitialized);
  return runtime.contexts[handle];
}

CUctx_st& given_or_current(Runtime& runtime, CUcontext handle) {
  return handle != nullptr ? runtime.contexts[handle] : runtime.contexts.current();
}

}  // namespace

extern "C" {

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  return primary_call(device, [&](Runtime& runtime) {
    give(context, &runtime.contexts.primary);
    ++runtime.contexts.primary.references;
    runtime.contexts.primary_active = true;
  });
}

CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device) {
  return primary_call(device, [](Runtime& runtime) {
    CUctx_st& primary = runtime.contexts.primary;
    require(primary.references != 0, cudaErrorDeviceUninitialized);
    if (--primary.references == 0 && !runtime.contexts.runtime_holds_primary)
      runtime.clear(primary);
  });
}

CUresult cuDevicePrimaryCtxReset_v2(CUdevice device) {
  return primary_call(device, [](Runtime& runtime) { runtime.clear(runtime.contexts.primary); });
}

CUresult cuDevicePrimaryCtxSetFlags_v2(CUdevice device, unsigned flags) {
  return primary_call(device, [&](Runtime& runtime) {
    check_context_flags(flags);
    runtime.contexts.primary.flags = flags;
  });
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned* flags, int* active) {
  return primary_call(device, [&](Runtime& runtime) {
    give(flags, runtime.contexts.primary.flags);
    give(active, runtime.contexts.primary_active ? 1 : 0);
  });
}

CUresult cuCtxCreate_v4(CUcontext* context, CUctxCreateParams* parameters, unsigned flags,
                        CUdevice device) {
  return primary_call(device, [&](Runtime& runtime) {
    require(context != nullptr);
    check_context_flags(flags);
    if (parameters != nullptr &&
        (parameters->execAffinityParams != nullptr || parameters->cigParams != nullptr))
      throw UnsupportedError(
          "a context with execution affinity, or for graphics, is not supported");
    *context = &runtime.contexts.create(flags);
  });
}

CUresult cuCtxCreate_v3(CUcontext* context, void* affinities, int count, unsigned flags,
                        CUdevice device) {
  CUctxCreateParams parameters{count != 0 ? affinities : nullptr, count, nullptr};
  return cuCtxCreate_v4(context, &parameters, flags, device);
}

CUresult cuCtxCreate_v2(CUcontext* context, unsigned flags, CUdevice device) {
  return cuCtxCreate_v4(context, nullptr, flags, device);
}

CUresult cuCtxDestroy_v2(CUcontext context) {
  return driver_call([&](Runtime& runtime) { runtime.clear(created_context(runtime, context)); });
}

CUresult cuCtxAttach(CUcontext* context, unsigned flags) {
  return driver_call([&](Runtime& runtime) {
    require(flags == 0);
    give(context, &runtime.contexts.current());
    ++(*context)->references;
  });
}

CUresult cuCtxDetach(CUcontext context) {
  return driver_call([&](Runtime& runtime) {
    require(context == &runtime.contexts.current() && context->references != 0,
            cudaErrorDeviceUninitialized);
    if (--context->references == 0 && context != &runtime.contexts.primary) runtime.clear(*context);
  });
}

CUresult cuCtxPushCurrent_v2(CUcontext context) {
  return driver_call([&](Runtime& runtime) {
    require(context != nullptr);
    runtime.contexts.stack().push_back(&runtime.contexts[context]);
  });
}

CUresult cuCtxPopCurrent_v2(CUcontext* context) {
  return driver_call([&](Runtime& runtime) {
    std::vector<CUcontext>& stack = runtime.contexts.stack();
    require(!stack.empty(), cudaErrorDeviceUninitialized);
    give_if_wanted(context, stack.back());
    stack.pop_back();
  });
}

CUresult cuCtxSetCurrent(CUcontext context) {
  return driver_call([&](Runtime& runtime) {
    if (context != nullptr) runtime.contexts[context];
    std::vector<CUcontext>& stack = runtime.contexts.stack();
    if (!stack.empty()) stack.pop_back();
    if (context != nullptr) stack.push_back(context);
  });
}

CUresult cuCtxGetCurrent(CUcontext* context) {
  return driver_call([&](Runtime& runtime) {
    const std::vector<CUcontext>& stack = runtime.contexts.stack();
    give(context, stack.empty() ? nullptr : stack.back());
  });
}

CUresult cuCtxGetFlags(unsigned* flags) {
  return driver_call([&](Runtime& runtime) { give(flags, runtime.contexts.current().flags); });
}

CUresult cuCtxSetFlags(unsigned flags) {
  return driver_call([&](Runtime& runtime) {
    check_context_flags(flags);
    runtime.contexts.current().flags = flags;
  });
}

CUresult cuCtxGetId(CUcontext context, unsigned long long* id) {
  return driver_call([&](Runtime& runtime) { give(id, given_or_current(runtime, context).id); });
}

CUresult cuCtxGetApiVersion(CUcontext context, unsigned* version) {
  return driver_call([&](Runtime& runtime) {
    given_or_current(runtime, context);
    give(version, 3020);
  });
}

// Every context can use every stream.
CUresult cuStreamGetCtx(CUstream stream, CUcontext* context) {
  return as_result(
      stream_call(stream, [&](Runtime& runtime) { give(context, &runtime.contexts.current()); }));
}
}

}  // namespace warpsim::cudart
