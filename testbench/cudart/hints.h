#pragma once

#include "cudart/runtime.h"

// Hints about caches, which the model's fixed ones cannot follow. A valid one draws a warning.
namespace warpsim::cudart {

void check_cache_preference(Runtime& runtime, cudaFuncCache preference);
void check_access_window(Runtime& runtime, const cudaAccessPolicyWindow& window);
void warn_of_persisting_l2(Runtime& runtime);

}  // namespace warpsim::cudart
