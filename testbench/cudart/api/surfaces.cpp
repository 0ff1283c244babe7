#include "cudart/runtime.h"
#include "cudart/texels.h"

namespace warpsim::cudart {

extern "C" {

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface,
                                    const cudaResourceDesc* resource) {
  return device_call([&](Runtime& runtime) {
    require(surface != nullptr && resource != nullptr);
    // Only an array will do, but a bad format is named first.
    if (resource->resType == cudaResourceTypeLinear) texel_format(resource->res.linear.desc);
    require(resource->resType == cudaResourceTypeArray);
    // Silicon does not insist on cudaArraySurfaceLoadStore either.
    const Texture made = texture_over(runtime.context.arrays[resource->res.array.array]);
    *surface = ++runtime.context.textures_made;
    runtime.device().services().textures[*surface] = made;
    runtime.context.surfaces[*surface] = *resource;
  });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
  return device_call([&](Runtime& runtime) {
    // Programs destroy one straight after the launch that uses it.
    runtime.drain();
    if (runtime.context.surfaces.erase(surface) != 0)
      runtime.device().services().textures.erase(surface);
  });
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource,
                                             cudaSurfaceObject_t surface) {
  return device_call([&](Runtime& runtime) {
    require(runtime.context.surfaces.contains(surface));
    give(resource, runtime.context.surfaces[surface]);
  });
}
}

}  // namespace warpsim::cudart
