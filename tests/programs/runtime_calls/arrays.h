#pragma once

#include "show.h"

inline void make_arrays() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  const auto with_channels = [](int x, int y, int z, int w, int kind) {
    const cudaChannelFormatDesc made = {x, y, z, w, static_cast<cudaChannelFormatKind>(kind)};
    cudaArray_t array = nullptr;
    return cudaMallocArray(&array, &made, 4, 4);
  };
  SHOW_FOR((0, 8, 16, 24, 32, 64), with_channels(each, 0, 0, 0, cudaChannelFormatKindFloat));
  SHOW_FOR((-1, 0, 1, 2, 3, 999), with_channels(8, 8, 0, 0, each));
  SHOW(with_channels(8, 0, 8, 0, 0));
  SHOW(with_channels(8, 8, 8, 0, 0));
  SHOW(with_channels(8, 16, 0, 0, 0));
  cudaArray_t array = nullptr;
  SHOW_FOR((0, 1, 2, 4, 8, 16), cudaMallocArray(&array, &format, 4, 4, each));
  SHOW(cudaMallocArray(&array, &format, 4, 0, cudaArrayTextureGather));
  SHOW_FOR((0, 65536, 1 << 20), cudaMallocArray(&array, &format, each, 0));
  SHOW_FOR((0, 65536, 1 << 20), cudaMallocArray(&array, &format, each, 2));
  SHOW_FOR((65536, 1 << 20), cudaMallocArray(&array, &format, 2, each));
  SHOW(cudaMallocArray(&array, nullptr, 4, 4));
  cudaChannelFormatDesc found = {};
  cudaExtent size = {};
  unsigned flags = 0;
  for (const size_t height : {0, 3}) {
    SHOW(cudaMalloc3DArray(&array, &format, {5, height, 0}, cudaArraySurfaceLoadStore));
    SHOW(cudaArrayGetInfo(&found, &size, &flags, array));
    printf("%d bits, %zu x %zu x %zu, %u\n", found.x, size.width, size.height, size.depth, flags);
  }
  SHOW(cudaArrayGetInfo(nullptr, nullptr, nullptr, array));
  SHOW(cudaArrayGetInfo(&found, &size, &flags, nullptr));
  SHOW(cudaGetChannelDesc(&found, nullptr));
  SHOW(cudaFreeArray(nullptr));
}

/// Of 4 x 4 texels of 2 bytes.
inline cudaArray_t dotted_array() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<short>();
  cudaArray_t array = nullptr;
  cudaMallocArray(&array, &format, 4, 4);
  cudaMemcpyToArray(array, 0, 0, device_bytes(32), 32, kWithin);
  return array;
}

inline void show_array(cudaArray_t array) {
  char text[33] = {};
  cudaMemcpy2DFromArray(text, 8, array, 0, 0, 8, 4, kOut);
  printf("%s\n", text);
}

inline void copy_boxes_of_arrays(char* host) {
  cudaArray_t first = dotted_array();
  cudaArray_t second = dotted_array();
  const auto box_at = [&](size_t x, size_t y, size_t z, size_t depth) {
    cudaMemcpy3DParms box = {};
    box.srcPtr = make_cudaPitchedPtr(host, 8, 8, 2);
    box.dstArray = first;
    box.dstPos = make_cudaPos(x, y, z);
    box.extent = make_cudaExtent(2, 2, depth);
    box.kind = kIn;
    return box;
  };
  const auto copy = [](const cudaMemcpy3DParms& box) { return cudaMemcpy3D(&box); };
  SHOW_FOR((2, 3), copy(box_at(each, 0, 0, 1)));
  SHOW_FOR((2, 3), copy(box_at(0, each, 0, 1)));
  SHOW(copy(box_at(0, 0, 1, 1)));
  SHOW_FOR((0, 2), copy(box_at(0, 0, 0, each)));
  cudaMemcpy3DParms box = box_at(1, 1, 0, 1);
  box.srcArray = second;
  SHOW(copy(box));
  box.srcPtr = {};
  SHOW(copy(box));
  box.kind = kWithin;
  SHOW(copy(box));
  show_array(first);
}

inline void copy_arrays() {
  char host[64] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJ";
  char out[64] = {};
  char* device = device_bytes(64);
  cudaArray_t first = dotted_array();
  cudaArray_t second = dotted_array();
  SHOW_FOR((1, 4, 6, 8), cudaMemcpy2DToArray(first, each, 0, host, 8, 4, 2, kIn));
  SHOW_FOR((2, 3, 4), cudaMemcpy2DToArrayAsync(first, 0, each, host, 8, 4, 2, kIn));
  SHOW_FOR((0, 3, 10), cudaMemcpy2DToArray(first, 0, 0, host, 16, each, 1, kIn));
  SHOW_FOR((1, 2), cudaMemcpy2DToArray(first, 0, 0, host, 2, 4, each, kIn));
  SHOW(cudaMemcpy2DToArray(first, 99, 99, host, 8, 0, 0, kIn));
  SHOW(cudaMemcpy2DToArray(nullptr, 0, 0, host, 8, 4, 2, kIn));
  show_array(first);
  const auto kind = [](int number) { return static_cast<cudaMemcpyKind>(number); };
  SHOW_FOR((0, 1, 2, 3, 4, 5), cudaMemcpy2DToArray(second, 0, 0, device, 8, 4, 2, kind(each)));
  SHOW_FOR((0, 1, 2, 3, 4, 5),
           cudaMemcpy2DFromArrayAsync(device, 8, second, 0, 0, 4, 2, kind(each)));
  SHOW_FOR((0, 1, 2, 3, 4, 5),
           cudaMemcpy2DArrayToArray(second, 2, 1, first, 4, 0, 4, 2, kind(each)));
  SHOW(cudaMemcpy2DArrayToArray(second, 6, 0, first, 0, 0, 4, 2));
  SHOW(cudaMemcpyArrayToArray(second, 6, 2, first, 4, 0, 4));
  show_array(second);
  SHOW_FOR((0, 12), cudaMemcpyToArrayAsync(first, 4, 2, host, each, kIn));
  SHOW(cudaMemcpyFromArrayAsync(out, first, 2, 2, 14, kOut));
  cudaDeviceSynchronize();
  printf("%s\n", out);
  SHOW(cudaMemcpyToArray(first, 4, 2, host, 14, kIn));
  SHOW(cudaMemcpyFromArray(out, first, 0, 4, 2, kOut));
  SHOW(cudaMemcpyToArray(first, 0, 0, host, 2, kOut));
  copy_boxes_of_arrays(host);
}

inline void make_textures() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  char* device = device_bytes(4096);
  cudaTextureObject_t texture = 0;
  cudaTextureDesc description = {};
  const auto over_plane = [&](size_t offset, size_t width, size_t height, size_t pitch) {
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D = {device + offset, format, width, height, pitch};
    return cudaCreateTextureObject(&texture, &resource, &description, nullptr);
  };
  const auto over_row = [&](int type, size_t offset, size_t bytes) {
    cudaResourceDesc resource = {};
    resource.resType = static_cast<cudaResourceType>(type);
    resource.res.linear = {device + offset, format, bytes};
    return cudaCreateTextureObject(&texture, &resource, &description, nullptr);
  };
  SHOW_FOR((4, 32, 256, 512), over_row(cudaResourceTypeLinear, each, 64));
  SHOW_FOR((6, 4096), over_row(cudaResourceTypeLinear, 0, each));
  SHOW(over_row(4, 0, 64));
  SHOW_FOR((4, 32, 256, 512), over_plane(each, 4, 4, 32));
  SHOW_FOR((0, 16, 48, 64), over_plane(0, 4, 4, each));
  SHOW_FOR((8, 9), over_plane(0, each, 4, 32));
  description.addressMode[1] = cudaAddressModeMirror;
  description.filterMode = cudaFilterModeLinear;
  description.normalizedCoords = 1;
  SHOW(over_plane(0, 5, 3, 64));
  cudaResourceDesc resource = {};
  cudaTextureDesc found = {};
  SHOW(cudaGetTextureObjectResourceDesc(&resource, texture));
  SHOW(cudaGetTextureObjectTextureDesc(&found, texture));
  printf("type %d, width %zu, mode %d, filter %d\n", resource.resType, resource.res.pitch2D.width,
         found.addressMode[1], found.filterMode);
  SHOW(cudaDestroyTextureObject(texture));
  SHOW(cudaDestroyTextureObject(0));
  SHOW(cudaGetTextureObjectResourceDesc(&resource, 0));
  size_t width = 0;
  SHOW_RESULT(width >= 1 << 28, cudaDeviceGetTexture1DLinearMaxWidth(&width, &format, 0));
  SHOW(cudaDeviceGetTexture1DLinearMaxWidth(&width, &format, 1));
  SHOW(cudaDeviceGetTexture1DLinearMaxWidth(&width, nullptr, 0));
}
