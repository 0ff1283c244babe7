#pragma once

#include <cuda_runtime.h>

#include "common.h"

__global__ void sample(cudaTextureObject_t fractions, cudaTextureObject_t integers,
                       cudaSurfaceObject_t surface, int* out) {
  out[2] = surf2Dread<unsigned char>(surface, 2, 1);
  out[0] = static_cast<int>(1000 * tex2D<float>(fractions, 0.5F, 0.75F));
  out[1] = tex2D<unsigned char>(integers, 9, 0);
}

static void try_textures() {
  unsigned char texels[2][4] = {{10, 20, 30, 40}, {50, 60, 160, 80}};
  CUDA_ARRAY_DESCRIPTOR shape{4, 2, CU_AD_FORMAT_UNSIGNED_INT8, 3};
  CUarray array = nullptr;
  SHOW(cuArrayCreate(&array, &shape));
  shape.NumChannels = 1;
  SHOW(cuArrayCreate(&array, &shape));
  memset(&shape, 0, sizeof shape);
  SHOW(cuArrayGetDescriptor(&shape, array));
  VALUE(shape.Width * 1000 + shape.Height * 100 + shape.Format * 10 + shape.NumChannels);

  CUDA_MEMCPY2D copy{0, 0, CU_MEMORYTYPE_HOST,  texels,  0, nullptr, 4,
                     0, 0, CU_MEMORYTYPE_ARRAY, nullptr, 0, array,   0,
                     4, 2};
  SHOW(cuMemcpy2D(&copy));
  copy.dstXInBytes = 1;
  SHOW(cuMemcpy2D(&copy));

  CUDA_RESOURCE_DESC resource{};
  resource.res.array.hArray = array;
  CUDA_TEXTURE_DESC description{{CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_CLAMP},
                                CU_TR_FILTER_MODE_LINEAR,
                                CU_TRSF_NORMALIZED_COORDINATES};
  CUtexObject fractions = 0, integers = 0;
  SHOW(cuTexObjectCreate(&fractions, &resource, &description, nullptr));
  description.filterMode = CU_TR_FILTER_MODE_POINT;
  description.flags = CU_TRSF_READ_AS_INTEGER;
  SHOW(cuTexObjectCreate(&integers, &resource, &description, nullptr));
  CUsurfObject surface = 0;
  SHOW(cuSurfObjectCreate(&surface, &resource));
  int* out = nullptr;
  QUIETLY(cudaMalloc(&out, 12));
  sample<<<1, 1>>>(fractions, integers, surface, out);
  for (const int value : fetch(reinterpret_cast<CUdeviceptr>(out), 3)) VALUE(value);
  SHOW(cuTexObjectDestroy(fractions));
  SHOW(cuSurfObjectDestroy(surface));
  SHOW(cuArrayDestroy(array));
}
