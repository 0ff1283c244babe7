#pragma once

#include "cudart/runtime.h"

// Hints that the model does not follow. A valid one about caches draws a warning.
namespace warpsim::cudart {

void check_cache_preference(Runtime& runtime, cudaFuncCache preference);
void check_access_window(Runtime& runtime, const cudaAccessPolicyWindow& window);
void warn_of_persisting_l2(Runtime& runtime);
void check_cluster_policy(int policy);

}  // namespace warpsim::cudart
