#include "cudart/hints.h"

namespace warpsim::cudart {

void check_cache_preference(Runtime& runtime, cudaFuncCache preference) {
  require(preference >= cudaFuncCachePreferNone && preference <= cudaFuncCachePreferEqual);
  if (preference > cudaFuncCachePreferShared && runtime.config().l1.present()) {
    runtime.runner().warn_once(
        "cache split",
        "the program prefers a larger L1, but the split is fixed by l1.bytes and shared.bytes");
  }
}

void check_access_window(Runtime& runtime, const cudaAccessPolicyWindow& window) {
  require(window.hitRatio >= 0 && window.hitRatio <= 1);
  if (window.num_bytes != 0) warn_of_persisting_l2(runtime);
}

void warn_of_persisting_l2(Runtime& runtime) {
  runtime.runner().warn_once(
      "persisting L2",
      "the program asks for data to persist in L2, but the model's L2 treats all lines alike");
}

void check_cluster_policy(int policy) {
  require(policy >= 0 && policy <= cudaClusterSchedulingPolicyLoadBalancing);
}

}  // namespace warpsim::cudart
