// Everything device code can call, apart from the math library.
#pragma once

#ifdef __CUDA__
#include "warpsim/address_spaces.h"
#include "warpsim/atomics.h"
#include "warpsim/barriers.h"
#include "warpsim/c_library.h"
#include "warpsim/cache_hints.h"
#include "warpsim/clusters.h"
#include "warpsim/control.h"
#include "warpsim/conversions.h"
#include "warpsim/dynamic_programming.h"
#include "warpsim/float_intrinsics.h"
#include "warpsim/integer_intrinsics.h"
#include "warpsim/packed_integers.h"
#include "warpsim/surface_access.h"
#include "warpsim/texture_fetch.h"
#include "warpsim/warp.h"
#endif
