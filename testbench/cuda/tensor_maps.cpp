#include <fmt/format.h>

#include <bit>
#include <cstring>

#include "cuda/driver_call.h"
#include "isa/tensor_map.h"
#include "support/error.h"

namespace warpsim::cudart {
namespace {

static_assert(sizeof(TensorMap) == sizeof(CUtensorMap));

/// The driver's own answer does not say which of a dozen arguments is wrong.
[[noreturn]] void refuse_map(Runtime& runtime, const std::string& reason) {
  const std::string message = "a tensor map was not encoded: " + reason;
  runtime.runner().warn_once(message, message);
  throw ApiError{cudaErrorInvalidValue};
}

/// The driver and PTX number three types differently.
uint32_t stored_type(CUtensorMapDataType type) {
  if (type == CU_TENSOR_MAP_DATA_TYPE_FLOAT64) return TensorMap::kF64;
  if (type == CU_TENSOR_MAP_DATA_TYPE_BFLOAT16) return TensorMap::kBf16;
  if (type == CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ) return TensorMap::kFlushedF32;
  return static_cast<uint32_t>(type);
}

void check_place(Runtime& runtime, const CUtensorMap* place) {
  require(place != nullptr);
  if (address_of(place) % alignof(CUtensorMap) != 0)
    refuse_map(runtime, "the CUtensorMap is not aligned to 64 bytes");
}

void store_map(Runtime& runtime, CUtensorMap* place, const TensorMap& map) {
  if (const std::optional<std::string> flaw = map.flaw()) refuse_map(runtime, *flaw);
  std::memcpy(place, &map, sizeof map);
}

}  // namespace

extern "C" {

CUresult cuTensorMapEncodeTiled(CUtensorMap* place, CUtensorMapDataType type, cuuint32_t rank,
                                void* address, const cuuint64_t* sizes, const cuuint64_t* strides,
                                const cuuint32_t* box, const cuuint32_t* steps,
                                CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill) {
  return driver_call([&](Runtime& runtime) {
    check_place(runtime, place);
    if (rank - 1 >= kMaxTensorRank) refuse_map(runtime, fmt::format("its rank is {}", rank));
    require(sizes != nullptr && box != nullptr && steps != nullptr &&
            (strides != nullptr || rank == 1));
    require(promotion >= 0 && promotion <= CU_TENSOR_MAP_L2_PROMOTION_L2_256B);
    require(interleave >= 0 && interleave <= CU_TENSOR_MAP_INTERLEAVE_32B);
    if (interleave != CU_TENSOR_MAP_INTERLEAVE_NONE)
      throw UnsupportedError("a tensor map with an interleaved layout is not supported");

    TensorMap map{.address = address_of(address),
                  .last_axis = rank - 1,
                  .data_type = stored_type(type),
                  .swizzle = static_cast<uint32_t>(swizzle),
                  .fills_with_nan = static_cast<uint32_t>(fill)};
    for (uint32_t axis = 0; axis < rank; ++axis) {
      if (high_word(sizes[axis] - 1) != 0)
        refuse_map(runtime, fmt::format("axis {} has a size of {}", axis, sizes[axis]));
      map.sizes[axis] = low_word(sizes[axis]);
      map.box[axis] = box[axis];
      map.steps[axis] = steps[axis];
      if (axis != 0) map.strides[axis - 1] = strides[axis - 1];
    }
    store_map(runtime, place, map);
  });
}

CUresult cuTensorMapReplaceAddress(CUtensorMap* place, void* address) {
  return driver_call([&](Runtime& runtime) {
    check_place(runtime, place);
    auto map = std::bit_cast<TensorMap>(*place);
    map.address = address_of(address);
    store_map(runtime, place, map);
  });
}
}

}  // namespace warpsim::cudart
