#pragma once

#include "show.h"

inline void allocate_with_flags() {
  void* pointer = nullptr;
  size_t pitch = 1;
  unsigned flags = 0;
  SHOW_FOR((0, 1, 2, 3, 4, 8), cudaMallocManaged(&pointer, 4, each));
  SHOW(cudaMallocManaged(&pointer, 0, 0));
  SHOW(cudaHostGetFlags(&flags, pointer));
  SHOW_FOR((8, 16, 128), cudaHostAlloc(&pointer, 4, each));
  for (unsigned asked = 0; asked < 8; ++asked) {
    cudaHostAlloc(&pointer, 64, asked);
    SHOW_RESULT(flags, cudaHostGetFlags(&flags, static_cast<char*>(pointer) + 8));
  }
  void* mapped = nullptr;
  SHOW_FOR((0, 1), cudaHostGetDevicePointer(&mapped, pointer, each));
  SHOW(cudaHostGetFlags(nullptr, pointer));
  SHOW(cudaHostGetFlags(&flags, &flags));
  SHOW(cudaHostGetFlags(&flags, device_bytes(4)));
  SHOW(cudaHostRegister(pointer, 64, 0));
  SHOW(cudaHostUnregister(pointer));
  SHOW(cudaFree(pointer));
  SHOW(cudaFreeHost(pointer));
  SHOW(cudaFreeHost(pointer));
  SHOW(cudaMalloc(&pointer, size_t{1} << 50));
  SHOW_RESULT(pitch, cudaMallocPitch(&pointer, &pitch, 0, 4));
  SHOW_RESULT(pitch, cudaMallocPitch(&pointer, &pitch, 4, 0));
  SHOW_RESULT(pitch, cudaMallocPitch(&pointer, &pitch, 513, 2));
  SHOW(cudaMallocPitch(&pointer, nullptr, 4, 4));
  SHOW(cudaMallocPitch(&pointer, &pitch, 1 << 20, size_t{1} << 30));
  cudaPitchedPtr volume = {};
  SHOW_RESULT(volume.pitch, cudaMalloc3D(&volume, make_cudaExtent(4, 4, 0)));
  SHOW_RESULT(volume.pitch + volume.ysize, cudaMalloc3D(&volume, make_cudaExtent(4, 5, 6)));
  SHOW(cudaMemGetInfo(nullptr, nullptr));
  cudaPointerAttributes attributes = {};
  SHOW_RESULT(attributes.type, cudaPointerGetAttributes(&attributes, nullptr));
  SHOW(cudaPointerGetAttributes(nullptr, volume.ptr));
  SHOW(cudaFreeAsync(nullptr, nullptr));
  SHOW(cudaFreeAsync(&flags, nullptr));
}

inline void register_memory() {
  alignas(4096) static char host[8192];
  unsigned flags = 0;
  SHOW_FOR((16, 128), cudaHostRegister(host, 4096, each));
  SHOW(cudaHostRegister(nullptr, 4096, 0));
  SHOW(cudaHostRegister(host, 0, 0));
  SHOW(cudaHostRegister(device_bytes(4096), 4096, 0));
  SHOW(cudaHostUnregister(nullptr));
  for (const unsigned asked : {0, 1, 2, 3}) {
    cudaHostRegister(host, 4096, asked);
    SHOW_RESULT(flags, cudaHostGetFlags(&flags, host + 8));
    cudaHostUnregister(host);
  }
  cudaHostRegister(host, 4096, 0);
  SHOW(cudaHostUnregister(host + 8));
  SHOW(cudaFreeHost(host));
  SHOW(cudaMemset(host, 1, 4096));
  SHOW(cudaMemset(host, 1, 4097));
  SHOW(cudaMemcpy(device_bytes(8192), host, 8192, kIn));
  SHOW(cudaHostUnregister(host));
}

inline void ask_ranges(char* managed, size_t page) {
  const cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0};
  const cudaMemLocation cpu = {cudaMemLocationTypeHost, 0};
  int found[2] = {};
  const auto show_all = [&](size_t bytes) {
    for (int attribute = 1; attribute <= 8; ++attribute) {
      found[0] = 77;
      cudaMemRangeGetAttribute(found, 4, static_cast<cudaMemRangeAttribute>(attribute), managed,
                               bytes);
      printf("%d%c", found[0], attribute < 8 ? ' ' : '\n');
    }
  };
  show_all(page);
  cudaMemAdvise(managed, page, cudaMemAdviseSetReadMostly, gpu);
  cudaMemAdvise(managed, 2 * page, cudaMemAdviseSetPreferredLocation, gpu);
  cudaMemAdvise(managed, page, cudaMemAdviseSetAccessedBy, gpu);
  cudaMemPrefetchAsync(managed, page, gpu, 0);
  cudaDeviceSynchronize();
  show_all(page);
  show_all(2 * page);
  cudaMemAdvise(managed, page, cudaMemAdviseUnsetReadMostly, gpu);
  cudaMemAdvise(managed, page, cudaMemAdviseSetPreferredLocation, cpu);
  cudaMemAdvise(managed, page, cudaMemAdviseSetAccessedBy, cpu);
  cudaMemPrefetchAsync(managed, 2 * page, cpu, 0);
  cudaDeviceSynchronize();
  show_all(page);
  show_all(2 * page);
  SHOW_RESULT(10 * found[0] + found[1],
              cudaMemRangeGetAttribute(found, 8, cudaMemRangeAttributeAccessedBy, managed, page));
  SHOW_FOR((0, 2, 8),
           cudaMemRangeGetAttribute(found, each, cudaMemRangeAttributeReadMostly, managed, page));
  SHOW_FOR((0, 9), cudaMemRangeGetAttribute(found, 4, static_cast<cudaMemRangeAttribute>(each),
                                            managed, page));
  SHOW(cudaMemRangeGetAttribute(found, 4, cudaMemRangeAttributeReadMostly, device_bytes(4), 4));
  void* places[] = {&found[0], &found[1]};
  size_t sizes[] = {4, 4};
  cudaMemRangeAttribute both[] = {cudaMemRangeAttributeReadMostly,
                                  cudaMemRangeAttributePreferredLocation};
  SHOW_RESULT(found[1], cudaMemRangeGetAttributes(places, sizes, both, 2, managed, page));
}

inline void advise() {
  constexpr int kPage = 1 << 16;
  const cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0};
  const auto place = [](int type, int id) {
    return cudaMemLocation{static_cast<cudaMemLocationType>(type), id};
  };
  char* managed = nullptr;
  cudaMallocManaged(&managed, 4 * kPage);
  ask_ranges(managed, kPage);
  SHOW_FOR((-1, 0, 7), cudaMemPrefetchAsync(managed, 64, place(1, each), 0));
  SHOW_FOR((0, 1, 2, 3, 4, 5), cudaMemPrefetchAsync(managed, 64, place(each, 0), 0));
  SHOW_FOR((0, 4 * kPage, 64 * kPage), cudaMemPrefetchAsync(managed, each, gpu, 0));
  SHOW(cudaMemPrefetchAsync(managed, 64, gpu, 1));
  SHOW(cudaMemPrefetchAsync(nullptr, 64, gpu, 0));
  SHOW(cudaMemPrefetchAsync(device_bytes(64), 64, gpu, 0));
  SHOW_FOR((0, 1, 2, 3, 4, 5, 6, 7),
           cudaMemAdvise(managed, 64, static_cast<cudaMemoryAdvise>(each), gpu));
  SHOW_FOR((1, 2, 3, 4, 5, 6),
           cudaMemAdvise(managed, 64, static_cast<cudaMemoryAdvise>(each), place(1, 7)));
  SHOW_FOR((1, 2, 3, 4, 5, 6),
           cudaMemAdvise(managed, 64, static_cast<cudaMemoryAdvise>(each), place(0, 0)));
  SHOW_FOR((0, 64 * kPage), cudaMemAdvise(managed, each, cudaMemAdviseSetReadMostly, gpu));
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  SHOW_FOR((1, 2, 4), cudaStreamAttachMemAsync(stream, managed, 0, each));
  SHOW_FOR((1, 2, 4), cudaStreamAttachMemAsync(nullptr, managed, 0, each));
  SHOW_FOR((64, 4 * kPage), cudaStreamAttachMemAsync(stream, managed, each));
  SHOW(cudaStreamAttachMemAsync(stream, managed + 64));
  SHOW(cudaStreamAttachMemAsync(stream, device_bytes(64)));
}
