// The driver's first way to launch, with a call for each piece.
#include <cstring>

#include "cuda/driver_call.h"
#include "cudart/kernel.h"

namespace warpsim::cudart {
namespace {

using NextLaunch = decltype(KernelSettings::next_launch);

/// As many as that way ever took.
constexpr size_t kMostParameterBytes = 4096;

CUresult with_next_launch(CUfunction function, const std::function<void(NextLaunch&)>& use) {
  return driver_call([&](Runtime& runtime) {
    find_kernel(runtime, function);
    NextLaunch& next = runtime.registry.settings(function).next_launch;
    next.parameters.resize(kMostParameterBytes);
    use(next);
  });
}

}  // namespace

extern "C" {

CUresult cuFuncSetBlockShape(CUfunction function, int x, int y, int z) {
  return with_next_launch(function, [&](NextLaunch& next) {
    require(x > 0 && y > 0 && z > 0);
    next.block = {static_cast<unsigned>(x), static_cast<unsigned>(y), static_cast<unsigned>(z)};
  });
}

CUresult cuFuncSetSharedSize(CUfunction function, unsigned bytes) {
  return with_next_launch(function, [&](NextLaunch& next) { next.shared_bytes = bytes; });
}

CUresult cuParamSetSize(CUfunction function, unsigned bytes) {
  return with_next_launch(function, [&](NextLaunch& next) {
    require(bytes <= kMostParameterBytes);
    next.parameter_bytes = bytes;
  });
}

CUresult cuParamSetv(CUfunction function, int offset, void* value, unsigned bytes) {
  return with_next_launch(function, [&](NextLaunch& next) {
    require(value != nullptr && offset >= 0 &&
            static_cast<size_t>(offset) + bytes <= kMostParameterBytes);
    std::memcpy(next.parameters.data() + offset, value, bytes);
  });
}

CUresult cuParamSeti(CUfunction function, int offset, unsigned value) {
  return cuParamSetv(function, offset, &value, sizeof value);
}

CUresult cuParamSetf(CUfunction function, int offset, float value) {
  return cuParamSetv(function, offset, &value, sizeof value);
}

CUresult cuLaunchGridAsync(CUfunction function, int width, int height, CUstream stream) {
  NextLaunch set;
  if (const CUresult result =
          with_next_launch(function, [&](const NextLaunch& next) { set = next; }))
    return result;
  std::array<void*, 5> extra{CU_LAUNCH_PARAM_BUFFER_POINTER, set.parameters.data(),
                             CU_LAUNCH_PARAM_BUFFER_SIZE, &set.parameter_bytes,
                             CU_LAUNCH_PARAM_END};
  return cuLaunchKernel(function, static_cast<unsigned>(width), static_cast<unsigned>(height), 1,
                        set.block[0], set.block[1], set.block[2], set.shared_bytes, stream, nullptr,
                        extra.data());
}

CUresult cuLaunchGrid(CUfunction function, int width, int height) {
  return cuLaunchGridAsync(function, width, height, nullptr);
}

CUresult cuLaunch(CUfunction function) { return cuLaunchGrid(function, 1, 1); }
}

}  // namespace warpsim::cudart
