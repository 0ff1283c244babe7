#include "variables.h"

__managed__ int launches;
__constant__ int step = 1;
static __managed__ int own = 200;

static __global__ void advance() {
  ++launches;
  own += step;
  per_type<int> += 10;
}

int advance_other() {
  advance<<<1, 1>>>();
  cudaDeviceSynchronize();
  return own;
}

int other_per_type() { return per_type<int>; }

static const int kAtStart = advance_other();
