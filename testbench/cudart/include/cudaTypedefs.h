// The types of the driver's functions, such as PFN_cuInit_v2000, come with its calls.
#pragma once

#include "cuda.h"
