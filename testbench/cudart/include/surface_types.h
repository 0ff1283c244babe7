// Surface objects. Numbers are CUDA's binary interface.
#pragma once

typedef unsigned long long cudaSurfaceObject_t;

enum cudaSurfaceBoundaryMode : int {
  cudaBoundaryModeZero,
  cudaBoundaryModeClamp,
  cudaBoundaryModeTrap
};
