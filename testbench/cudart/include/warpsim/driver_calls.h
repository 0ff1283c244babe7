// The driver calls that warpsim defines, under the names that its library exports.
#pragma once

#include "driver/contexts.h"
#include "driver/device.h"
#include "driver/graphs.h"
#include "driver/kernels.h"
#include "driver/modules.h"
#include "driver/streams.h"
#include "driver/tensor_maps.h"
#include "driver/textures.h"
