// Surfaces, and textures of every shape and format, on seeded random data. Each line has a hash of
// every bit of its results. With an argument, it makes the fault that this names.
// surfaces.out was recorded on an H100.
#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

#include "runtime_calls/show.h"

enum Shape : int { k1D, k2D, k3D, kLayered1D, kLayered2D };
constexpr int kThreads = 64;

static unsigned random_word() {
  static unsigned long long state = 19;
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return static_cast<unsigned>(state >> 32);
}

static int random_below(int limit) { return static_cast<int>(random_word() >> 1) % limit; }

struct Hash {
  unsigned long long value = 14695981039346656037ULL;

  void add(const void* data, size_t bytes) {
    for (size_t i = 0; i < bytes; ++i)
      value = (value ^ static_cast<const unsigned char*>(data)[i]) * 1099511628211ULL;
  }
};

struct Format {
  const char* name;
  int bits;
  cudaChannelFormatKind kind;
  bool normalized;
};
constexpr Format kFloats{"f32", 32, cudaChannelFormatKindFloat, false};
constexpr Format kBytes{"u8", 8, cudaChannelFormatKindUnsigned, false};

/// Floats lie within a few powers of two, but for one in 16, which is a special value.
static unsigned random_channel(const Format& format) {
  if (format.kind != cudaChannelFormatKindFloat) return random_word();
  const unsigned fraction_bits = format.bits == 32 ? 23 : 10;
  const unsigned bias = format.bits == 32 ? 127 : 15;
  const unsigned infinity = (2 * bias + 1) << fraction_bits;
  const unsigned sign = random_word() % 2 << (format.bits - 1);
  const unsigned specials[] = {0, 0, 0, 0, 77, infinity - 1, infinity, infinity + 5};
  if (random_below(16) == 0) return sign | specials[random_below(8)];
  const unsigned exponent = bias - 6 + random_word() % 13;
  return sign | exponent << fraction_bits | random_word() >> (32 - fraction_bits);
}

/// An array of random texels.
struct Array {
  Array(Shape shape, cudaExtent extent, const Format& format, int channels, unsigned flags)
      : box{extent.width, std::max<size_t>(extent.height, 1), std::max<size_t>(extent.depth, 1)},
        row_bytes(box.width * channels * format.bits / 8),
        bytes(row_bytes * box.height * box.depth) {
    const int more = channels > 2 ? format.bits : 0;
    const cudaChannelFormatDesc texel = {format.bits, channels > 1 ? format.bits : 0, more, more,
                                         format.kind};
    cudaMalloc3DArray(&resource.res.array.array, &texel, extent,
                      flags | (shape >= kLayered1D ? cudaArrayLayered : 0));
    for (size_t i = 0; i < bytes.size(); i += format.bits / 8) {
      const unsigned channel = random_channel(format);
      memcpy(&bytes[i], &channel, format.bits / 8);
    }
    copy(kIn);
  }
  Array(const Array&) = delete;
  ~Array() { cudaFreeArray(resource.res.array.array); }

  void copy(cudaMemcpyKind kind) {
    cudaMemcpy3DParms parameters = {};
    (kind == kIn ? parameters.dstArray : parameters.srcArray) = resource.res.array.array;
    (kind == kIn ? parameters.srcPtr : parameters.dstPtr) =
        make_cudaPitchedPtr(bytes.data(), row_bytes, box.width, box.height);
    parameters.extent = box;
    parameters.kind = kind;
    cudaMemcpy3D(&parameters);
  }

  cudaExtent box;
  size_t row_bytes;
  std::vector<unsigned char> bytes;
  cudaResourceDesc resource = {};
};

static cudaExtent extent_of(Shape shape, size_t width) {
  const size_t depth = shape == k3D ? 5 : shape >= kLayered1D ? 3 : 0;
  return {width, shape == k1D || shape == kLayered1D ? 0U : 6U, depth};
}

/// What each thread is given, and gives back.
struct Slot {
  float x, y, z;
  int column, row, plane;
  uint4 value;
};

static Slot* device_slots;

template <class Launch>
static void run(std::vector<Slot> slots, Hash& hash, Launch launch) {
  cudaMemcpy(device_slots, slots.data(), kThreads * sizeof(Slot), kIn);
  launch();
  cudaMemcpy(slots.data(), device_slots, kThreads * sizeof(Slot), kOut);
  for (const Slot& slot : slots) hash.add(&slot.value, sizeof slot.value);
}

/// Most lie within the texture, and many at or beside a point where a weight is rounded.
static float random_coordinate(size_t size, bool normalized) {
  const int steps = 512 * static_cast<int>(size);
  const int step = random_below(4) != 0 ? random_below(steps) : random_below(6 * steps) - 3 * steps;
  float coordinate = static_cast<float>(step) / static_cast<float>(normalized ? steps : 512);
  const unsigned specials[] = {0x7f800000, 0xff800000, 0x7fc00000, 0x80000001, 0x5a123456};
  unsigned bits = 0;
  memcpy(&bits, &coordinate, sizeof bits);
  bits = random_below(32) == 0 ? specials[random_below(5)] : bits + random_word() % 4;
  memcpy(&coordinate, &bits, sizeof bits);
  return coordinate;
}

/// A `channel` other than -1 is gathered.
__global__ void sample(cudaTextureObject_t texture, Shape shape, int channel, Slot* slots) {
  Slot& at = slots[threadIdx.x];
  if (channel >= 0) {
    at.value = tex2Dgather<uint4>(texture, at.x, at.y, channel);
  } else if (shape == k1D) {
    at.value = tex1D<uint4>(texture, at.x);
  } else if (shape == k2D) {
    at.value = tex2D<uint4>(texture, at.x, at.y);
  } else if (shape == k3D) {
    at.value = tex3D<uint4>(texture, at.x, at.y, at.z);
  } else if (shape == kLayered1D) {
    tex1DLayered(&at.value, texture, at.x, at.plane);
  } else {
    at.value = tex2DLayered<uint4>(texture, at.x, at.y, at.plane);
  }
}

static void sample_at_random(const Array& array, const Format& format, Shape shape, int channel,
                             int mode, Hash& hash) {
  cudaTextureDesc description = {};
  for (cudaTextureAddressMode& edge : description.addressMode)
    edge = static_cast<cudaTextureAddressMode>(random_below(4));
  const bool gives_floats = format.normalized || format.kind == cudaChannelFormatKindFloat;
  description.filterMode = gives_floats && mode != 0 ? cudaFilterModeLinear : cudaFilterModePoint;
  description.readMode = format.normalized ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  const bool normalized = mode == 2 || (mode == 0 && random_below(2) == 0);
  description.normalizedCoords = normalized ? 1 : 0;
  for (float& border : description.borderColor)
    border = static_cast<float>(random_below(250000) - 125000) / 99991;
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &array.resource, &description, nullptr);
  std::vector<Slot> slots(kThreads);
  for (Slot& slot : slots) {
    slot.x = random_coordinate(array.box.width, normalized);
    slot.y = random_coordinate(array.box.height, normalized);
    slot.z = random_coordinate(array.box.depth, normalized);
    slot.plane = random_below(5) - 1;
  }
  run(slots, hash, [&] { sample<<<1, kThreads>>>(texture, shape, channel, device_slots); });
  cudaDestroyTextureObject(texture);
}

static void sample_every_format() {
  for (const Format& format : {kFloats, Format{"f16", 16, cudaChannelFormatKindFloat, false},
                               Format{"unorm8", 8, cudaChannelFormatKindUnsigned, true},
                               Format{"snorm8", 8, cudaChannelFormatKindSigned, true},
                               Format{"unorm16", 16, cudaChannelFormatKindUnsigned, true},
                               Format{"snorm16", 16, cudaChannelFormatKindSigned, true},
                               Format{"s16", 16, cudaChannelFormatKindSigned, false}}) {
    printf("textures of %s:", format.name);
    for (const Shape shape : {k1D, k2D, k3D, kLayered1D, kLayered2D}) {
      const Array array(shape, extent_of(shape, 7), format, 1 << random_below(3), 0);
      Hash hash;
      for (int mode = 0; mode < 3; ++mode) sample_at_random(array, format, shape, -1, mode, hash);
      if (shape == k2D) sample_at_random(array, format, shape, random_below(2), 0, hash);
      printf(" %016llx", hash.value);
    }
    printf("\n");
  }
}

/// Normalised coordinates keep more bits in these.
static void sample_large_textures() {
  const Format format{"unorm8", 8, cudaChannelFormatKindUnsigned, true};
  const auto show = [&](Shape shape, cudaExtent extent) {
    Hash hash;
    sample_at_random(Array(shape, extent, format, 1, 0), format, shape, -1, 2, hash);
    printf(" %016llx", hash.value);
  };
  printf("large textures:");
  show(k1D, {65537, 0, 0});
  show(k2D, {3, 8193, 0});
  show(k3D, {2, 2, 4097});
  show(k3D, {2, 2, 16385});
  show(kLayered2D, {16385, 2, 2});
  printf("\n");
}

/// Takes each slot in turn, since clamped stores meet.
template <class Texel>
__global__ void exchange(cudaSurfaceObject_t surface, Shape shape, cudaSurfaceBoundaryMode mode,
                         Slot* slots) {
  for (int turn = 0; turn < 8; ++turn) {
    Slot& at = slots[turn];
    const int x = at.column * static_cast<int>(sizeof(Texel));
    Texel& value = reinterpret_cast<Texel&>(at.value);
    Texel old;
    if (shape == k1D) {
      surf1Dread(&old, surface, x, mode);
      surf1Dwrite(value, surface, x, mode);
    } else if (shape == k2D) {
      old = surf2Dread<Texel>(surface, x, at.row, mode);
      surf2Dwrite(value, surface, x, at.row, mode);
    } else if (shape == k3D) {
      old = surf3Dread<Texel>(surface, x, at.row, at.plane, mode);
      surf3Dwrite(value, surface, x, at.row, at.plane, mode);
    } else if (shape == kLayered1D) {
      old = surf1DLayeredread<Texel>(surface, x, at.plane, mode);
      surf1DLayeredwrite(value, surface, x, at.plane, mode);
    } else {
      old = surf2DLayeredread<Texel>(surface, x, at.row, at.plane, mode);
      surf2DLayeredwrite(value, surface, x, at.row, at.plane, mode);
    }
    value = old;
  }
}

template <class Texel>
static void exchange_at_random(const char* name) {
  printf("surfaces as %s:", name);
  for (const Shape shape : {k1D, k2D, k3D, kLayered1D, kLayered2D}) {
    Array array(shape, extent_of(shape, 48), kBytes, 1 << random_below(3),
                cudaArraySurfaceLoadStore);
    cudaSurfaceObject_t surface = 0;
    cudaCreateSurfaceObject(&surface, &array.resource);
    Hash hash;
    for (const auto mode : {cudaBoundaryModeTrap, cudaBoundaryModeClamp, cudaBoundaryModeZero}) {
      const auto random_index = [mode](size_t size) {
        const int count = static_cast<int>(size);
        const bool inside = mode == cudaBoundaryModeTrap || random_below(3) != 0;
        const int outside[] = {-1, count, count + 1, -70000};
        return inside ? random_below(count) : outside[random_below(4)];
      };
      std::vector<Slot> slots(kThreads);
      for (Slot& slot : slots) {
        slot.column = random_index(array.row_bytes / sizeof(Texel));
        slot.row = random_index(array.box.height);
        slot.plane = random_index(array.box.depth);
        slot.value = {random_word(), random_word(), random_word(), random_word()};
      }
      run(slots, hash, [&] { exchange<Texel><<<1, 1>>>(surface, shape, mode, device_slots); });
    }
    cudaDestroySurfaceObject(surface);
    array.copy(kOut);
    hash.add(array.bytes.data(), array.bytes.size());
    printf(" %016llx", hash.value);
  }
  printf("\n");
}

/// The grid is larger than the volume.
__global__ void fill_volume(cudaSurfaceObject_t surface) {
  const int x = static_cast<int>(threadIdx.x);
  const int y = static_cast<int>(threadIdx.y);
  const int z = static_cast<int>(blockIdx.x);
  surf3Dwrite(static_cast<float>(x * x + 10 * y + 100 * z), surface, 4 * x, y, z,
              cudaBoundaryModeZero);
}

/// What CUDA C++ has no function for: a guard, reductions, sizes, and whole coordinates.
__global__ void use_ptx(cudaSurfaceObject_t surface, cudaTextureObject_t texture, Slot* slots) {
  const int i = static_cast<int>(threadIdx.x);
  uint4& value = slots[i].value;
  asm volatile("tex.3d.v4.u32.s32 {%0, %1, %2, %3}, [%4, {%5, %6, %7, %7}];"
               : "=r"(value.x), "=r"(value.y), "=r"(value.z), "=r"(value.w)
               : "l"(texture), "r"(i % 9 - 1), "r"(i % 7), "r"(i % 6));
  asm volatile("txq.depth.b32 %0, [%1];" : "=r"(value.y) : "l"(texture));
  asm volatile("suq.height.b32 %0, [%1];" : "=r"(value.z) : "l"(surface));
  asm volatile(
      "{ .reg .pred p; setp.lt.s32 p, %2, 28; @p suld.b.3d.b32.trap {%0}, [%1, {%2, %3, %3, %3}]; }"
      : "+r"(value.w)
      : "l"(surface), "r"(4 * i), "r"(i % 5));
}

__global__ void reduce(cudaSurfaceObject_t surface) {
  const int i = static_cast<int>(threadIdx.x);
  asm volatile("sured.b.add.3d.u32.clamp [%0, {%1, %2, %2, %2}], %3;"
               :
               : "l"(surface), "r"(i % 9 * 4), "r"(1), "r"(i));
  asm volatile("sured.b.min.3d.s32.zero [%0, {%1, %2, %2, %2}], %3;"
               :
               : "l"(surface), "r"(i % 9 * 4), "r"(2), "r"(20 - i));
}

/// A texture that has been read sees what a later kernel writes through a surface.
static void write_under_a_texture() {
  Array array(k3D, extent_of(k3D, 7), kFloats, 1, cudaArraySurfaceLoadStore);
  cudaSurfaceObject_t surface = 0;
  cudaTextureObject_t texture = 0;
  const cudaTextureDesc plain = {};
  cudaCreateSurfaceObject(&surface, &array.resource);
  cudaCreateTextureObject(&texture, &array.resource, &plain, nullptr);
  Hash hash;
  run(std::vector<Slot>(kThreads), hash, [&] {
    use_ptx<<<1, kThreads>>>(surface, texture, device_slots);
    fill_volume<<<6, dim3(8, 8)>>>(surface);
    reduce<<<3, kThreads>>>(surface);
    use_ptx<<<1, kThreads>>>(surface, texture, device_slots);
  });
  array.copy(kOut);
  hash.add(array.bytes.data(), array.bytes.size());
  printf("written under a texture: %016llx\n", hash.value);
}

static void make_calls() {
  const Array array(k2D, {4, 4, 0}, kFloats, 1, 0);
  cudaSurfaceObject_t surface = 0;
  cudaResourceDesc resource = {};
  SHOW(cudaCreateSurfaceObject(&surface, &resource));
  SHOW(cudaCreateSurfaceObject(&surface, nullptr));
  SHOW(cudaCreateSurfaceObject(&surface, &array.resource));
  SHOW_RESULT(resource.res.array.array == array.resource.res.array.array,
              cudaGetSurfaceObjectResourceDesc(&resource, surface));
  SHOW(cudaGetTextureObjectResourceDesc(&resource, surface));
  SHOW(cudaDestroySurfaceObject(surface));
  SHOW(cudaGetSurfaceObjectResourceDesc(&resource, surface));
  SHOW(cudaDestroySurfaceObject(0));
  resource.resType = cudaResourceTypeLinear;
  SHOW(cudaCreateSurfaceObject(&surface, &resource));

  const auto allocate = [](size_t width, size_t height, size_t depth, unsigned flags) {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<char>();
    cudaArray_t made = nullptr;
    return cudaMalloc3DArray(&made, &format, {width, height, depth}, flags);
  };
  SHOW_FOR((32768, 32769), allocate(each, 0, 0, cudaArraySurfaceLoadStore));
  SHOW_FOR((32768, 32769), allocate(2, each, 0, cudaArrayTextureGather));
  SHOW_FOR((16384, 16385), allocate(2, 2, each, cudaArraySurfaceLoadStore));
  SHOW_FOR((32768, 32769), allocate(2, 2, each, 0));
  SHOW(allocate(8193, 2, 16385, 0));

  cudaDeviceProp p = {};
  cudaGetDeviceProperties(&p, 0);
  printf("limits: %d %d %d %d %d %d %zu;", p.maxTexture2DGather[1], p.maxTexture3DAlt[2],
         p.maxTexture2DLayered[2], p.maxSurface1D, p.maxSurface2D[1], p.maxSurface2DLayered[2],
         p.surfaceAlignment);
  for (const int attribute : {24, 25, 26, 27, 28, 29, 30, 42, 43, 45, 46, 47, 48,
                              49, 55, 56, 57, 58, 59, 60, 61, 62, 63, 64, 65}) {
    int value = 0;
    cudaDeviceGetAttribute(&value, static_cast<cudaDeviceAttr>(attribute), 0);
    printf(" %d", value);
  }
  printf("\n");
}

__global__ void stray(cudaSurfaceObject_t surface, int x, int y) {
  surf2Dwrite(1, surface, x, y + static_cast<int>(threadIdx.x));
}

static void make_fault(const std::string& name) {
  const Array array(k2D, {name == "odd_rows" ? 9U : 8U, 4, 0}, kBytes, 1,
                    cudaArraySurfaceLoadStore);
  cudaSurfaceObject_t surface = 0;
  cudaCreateSurfaceObject(&surface, &array.resource);
  if (name == "destroyed") cudaDestroySurfaceObject(surface);
  stray<<<1, 2>>>(surface, name == "misaligned" ? 2 : 4, name == "outside" ? 3 : 0);
  printf("%d\n", static_cast<int>(cudaDeviceSynchronize()));
}

int main(int count, char** arguments) {
  if (count > 1) {
    make_fault(arguments[1]);
    return 0;
  }
  cudaMalloc(&device_slots, kThreads * sizeof(Slot));
  sample_every_format();
  sample_large_textures();
  exchange_at_random<signed char>("signed char");
  exchange_at_random<uchar2>("uchar2");
  exchange_at_random<float>("float");
  exchange_at_random<short4>("short4");
  exchange_at_random<ulonglong2>("ulonglong2");
  write_under_a_texture();
  SHOW(cudaGetLastError());
  make_calls();
}
