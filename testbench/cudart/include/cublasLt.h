// Enough of cuBLASLt for a program that only makes a handle. It lacks the types of the products,
// which are not supported.
#pragma once

#include "cublas_v2.h"
// Made by the build, from testbench/cublas/.
#include "warpsim/cublasLt_calls.h"
