// Managed variables as programs write them, and launches from global constructors,
// in a program of two files.
#include <cstdio>

#include "variables.h"

struct Particle {
  char tag;
  double mass;
  int* partner;
};

__device__ __managed__ float weights[4] = {0.5F, 1.5F};
__managed__ Particle particle = {'p', 2.5, nullptr};
__managed__ __align__(256) int squares[1 << 16];
__managed__ int unused = 9;
static __managed__ int own = 100;

namespace physics {
__managed__ long long ticks = 1LL << 40;
}

namespace {
__managed__ int gain = 2;
}

static __global__ void advance() {
  ++launches;
  own += step;
}

__global__ void fill(int* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = i * i * gain;
}

__global__ void touch() {
  weights[2] = weights[0] + weights[1] + weights[3];
  particle.mass *= 2;
  *particle.partner = -1;
  particle.partner = &squares[9];
  physics::ticks += per_type<short>;
}

struct Lifetime {
  Lifetime() {
    printf("before any call: %d %.1f %c\n", own, weights[1], particle.tag);
    advance<<<1, 1>>>();
    printf("constructor: error %d,", cudaDeviceSynchronize());
    printf(" own %d\n", own);
  }
};
static const Lifetime kLifetime;

static void show_addresses() {
  int* const places[] = {&launches, &own, squares + 3, &squares[1 << 16]};
  printf("table: %d %d %d %td\n", *places[0], *places[1], *places[2], places[3] - places[2]);
  cudaPointerAttributes attributes = {};
  cudaPointerGetAttributes(&attributes, &squares[5]);
  void* address = nullptr;
  size_t bytes = 0;
  cudaGetSymbolAddress(&address, squares);
  cudaGetSymbolSize(&bytes, squares);
  printf("managed %d, same address %d, aligned %d, %zu bytes\n",
         attributes.type == cudaMemoryTypeManaged, address == squares,
         reinterpret_cast<size_t>(address) % 256 == 0, bytes);
}

static void show_copies() {
  const int five = 5;
  float read = 0;
  int copied = 0;
  printf("copies: errors %d", cudaMemcpyToSymbol(step, &five, sizeof five));
  printf(" %d", cudaMemcpyToSymbol(squares, &five, sizeof five, sizeof(int)));
  printf(" %d", cudaMemcpyFromSymbol(&read, weights, sizeof read, 2 * sizeof(float)));
  printf(" %d", cudaMemcpy(&copied, &squares[4], sizeof copied, cudaMemcpyDeviceToHost));
  printf(" %d", cudaMemset(&gain, 0, sizeof gain));
  cudaDeviceSynchronize();
  printf(", values %d %.1f %d %d\n", squares[1], read, copied, gain);
}

int main() {
  printf("main: %d launches, \"@own, @gain\"\n", launches);
  gain = 3;
  weights[3] = 10;
  particle.partner = &squares[2];
  fill<<<2, 32>>>(squares);
  touch<<<1, 1>>>();
  cudaDeviceSynchronize();
  printf("%d %d %.1f %.1f %d %lld\n", squares[2], squares[63], weights[2], particle.mass,
         *particle.partner, physics::ticks);
  show_addresses();
  show_copies();
  per_type<int> += 1000;
  const int other = advance_other();
  printf("own %d and %d, %d launches, per type %d and %d\n", own, other, launches, per_type<int>,
         other_per_type());
  return cudaGetLastError();
}
