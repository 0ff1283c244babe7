#pragma once

#include <random>

#include "common.h"

static void describe(const char* kind, CUdeviceptr start) {
  puts(kind);
  const CUdeviceptr address = start + 8;
  unsigned type = 9, managed = 0;
  CUdeviceptr device = 0, first = 0;
  void* host = nullptr;
  size_t bytes = 0;
  SHOW(cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, address));
  SHOW(cuPointerGetAttribute(&host, CU_POINTER_ATTRIBUTE_HOST_POINTER, address));
  CUpointer_attribute attributes[] = {
      CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
      CU_POINTER_ATTRIBUTE_DEVICE_POINTER, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
      CU_POINTER_ATTRIBUTE_RANGE_SIZE};
  void* values[] = {&type, &managed, &device, &first, &bytes};
  SHOW(cuPointerGetAttributes(5, attributes, values, address));
  VALUE(type);
  VALUE(managed);
  VALUE(device == address);
  VALUE(first == start);
  VALUE(bytes);
}

static void try_mappings() {
  CUmemAllocationProp properties{
      CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_NONE, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
  const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  size_t granule = 0;
  CUdeviceptr start = 0;
  CUmemGenericAllocationHandle blocks[2] = {};
  SHOW(cuMemGetAllocationGranularity(&granule, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  VALUE(granule);
  SHOW(cuMemCreate(blocks, granule / 2, &properties, 0));
  SHOW(cuMemAddressReserve(&start, 2 * granule, 0, 0, 0));
  VALUE(start % granule);
  for (int i = 0; i < 2; ++i) {
    QUIETLY(cuMemCreate(&blocks[i], granule, &properties, 0));
    SHOW(cuMemMap(start + i * granule, granule, 0, blocks[i], 0));
  }
  SHOW(cuMemSetAccess(start, 2 * granule, &access, 1));
  const int across[] = {1, 2};
  SHOW(cuMemcpyHtoD(start + granule - 4, across, sizeof across));
  SHOW(cuMemUnmap(start, 2 * granule));

  // A block keeps its contents at another address, and outlives its handle.
  SHOW(cuMemMap(start, granule, 0, blocks[1], 0));
  SHOW(cuMemMap(start, granule, 0, blocks[0], 0));
  SHOW(cuMemRelease(blocks[1]));
  QUIETLY(cuMemSetAccess(start, granule, &access, 1));
  VALUE(fetch(start, 1)[0]);
  SHOW(cuMemUnmap(start, granule));
  SHOW(cuMemAddressFree(start, 2 * granule));
}

static void try_memory() {
  CUdeviceptr device = 0, managed = 0, start = 0;
  void* pinned = nullptr;
  size_t bytes = 0;
  static char plain[64];
  SHOW(cuMemAlloc(&device, 0));
  SHOW(cuMemAlloc(&device, size_t{1} << 50));
  SHOW(cuMemAllocManaged(&managed, 0, CU_MEM_ATTACH_GLOBAL));
  SHOW(cuMemAllocPitch(&device, &bytes, 100, 3, 2));
  SHOW(cuMemAllocPitch(&device, &bytes, 100, 3, 4));
  VALUE(bytes);
  QUIETLY(cuMemAlloc(&device, 1000));
  QUIETLY(cuMemAllocManaged(&managed, 2000, CU_MEM_ATTACH_GLOBAL));
  QUIETLY(cuMemAllocHost(&pinned, 3000));
  describe("device", device);
  describe("managed", managed);
  describe("pinned", reinterpret_cast<CUdeviceptr>(pinned));
  describe("plain", reinterpret_cast<CUdeviceptr>(plain));
  SHOW(cuMemGetAddressRange(&start, &bytes, device + 999));
  VALUE(start == device && bytes == 1000);
  SHOW(cuMemcpyHtoD(device + 990, plain, 64));
  SHOW(cuMemsetD32(device + 2, 0, 1));
  SHOW(cuMemsetD16(device, 0, 0));
  SHOW(cuMemFree(device + 8));
  SHOW(cuMemFree(0));
  SHOW(cuMemFreeHost(pinned));
  try_mappings();
}

/// Boxes go between the host, the device and an array, all of one size.
static void try_random_copies() {
  constexpr size_t kWidth = 64, kHeight = 6, kDepth = 4, kBytes = kWidth * kHeight * kDepth;
  std::mt19937 random(19);
  std::vector<unsigned char> host(kBytes);
  for (unsigned char& byte : host) byte = random();
  CUdeviceptr device = 0;
  CUarray array = nullptr;
  const CUDA_ARRAY3D_DESCRIPTOR shape{kWidth / 4, kHeight, kDepth, CU_AD_FORMAT_UNSIGNED_INT16,
                                      2,          0};
  QUIETLY(cuMemAlloc(&device, kBytes));
  QUIETLY(cuArray3DCreate(&array, &shape));
  CUDA_MEMCPY3D whole{0,
                      0,
                      0,
                      0,
                      CU_MEMORYTYPE_HOST,
                      host.data(),
                      device,
                      array,
                      nullptr,
                      kWidth,
                      kHeight,
                      0,
                      0,
                      0,
                      0,
                      CU_MEMORYTYPE_ARRAY,
                      host.data(),
                      device,
                      array,
                      nullptr,
                      kWidth,
                      kHeight,
                      kWidth,
                      kHeight,
                      kDepth};
  QUIETLY(cuMemcpy3D(&whole));
  QUIETLY(cuMemcpyHtoD(device, host.data(), kBytes));

  const auto below = [&](size_t end) { return random() % end; };
  for (int round = 1; round <= 200; ++round) {
    CUDA_MEMCPY3D box = whole;
    const size_t from = below(3);
    box.srcMemoryType = static_cast<CUmemorytype>(1 + from);
    box.dstMemoryType = static_cast<CUmemorytype>(1 + (from + 1 + below(2)) % 3);
    box.WidthInBytes = 4 + 4 * below(kWidth / 4);
    box.Height = 1 + below(kHeight);
    box.Depth = 1 + below(kDepth);
    for (size_t* x : {&box.srcXInBytes, &box.dstXInBytes})
      *x = 4 * below((kWidth - box.WidthInBytes) / 4 + 1);
    for (size_t* y : {&box.srcY, &box.dstY}) *y = below(kHeight - box.Height + 1);
    for (size_t* z : {&box.srcZ, &box.dstZ}) *z = below(kDepth - box.Depth + 1);
    QUIETLY(cuMemcpy3D(&box));

    const CUdeviceptr corner = device + box.dstXInBytes;
    if (round % 3 == 0) QUIETLY(cuMemsetD2D8(corner, kWidth, random(), box.WidthInBytes, 2));
    if (round % 5 == 0)
      QUIETLY(cuMemsetD2D16Async(corner, 2 * kWidth, random(), box.WidthInBytes / 2, box.Height,
                                 nullptr));
    if (round % 7 == 0)
      QUIETLY(cuMemsetD2D32(corner, kWidth, random(), box.WidthInBytes / 4, box.Height));
    if (round % 50 == 0)
      printf("%08x %08x\n", hash_of(host.data(), kBytes),
             hash_of(fetch(device, kBytes / 4).data(), kBytes));
  }
}
