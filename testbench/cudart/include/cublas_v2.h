// warpsim's cuBLAS header. Any call can be named, and one that is not supported is refused when it
// is made. docs/reference/libraries.md lists those that work.
#pragma once

#include "cuComplex.h"
#include "cuda_bf16.h"
#include "warpsim/cublas_types.h"
// Made by the build, from testbench/cublas/.
#include "warpsim/cublas_calls.h"

// Some programs test these to learn whether cuBLAS is there.
#define CUBLAS_API_H_
#define CUBLAS_V2_H_

#define CUBLAS_VER_MAJOR 12
#define CUBLAS_VER_MINOR 0
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VERSION 120000
