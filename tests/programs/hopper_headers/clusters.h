#pragma once

#include <cooperative_groups.h>

#include "tools.h"

namespace cg = cooperative_groups;

struct Table {
  int values[16];
};

/// Each block of a cluster reads what the next has put in its shared memory.
template <int kWidth>
__global__ void __cluster_dims__(kWidth, 2) __maxnreg__(64)
    pass_round(const __grid_constant__ int scale, const __grid_constant__ Table table, int* out) {
  __shared__ int own;
  const cg::cluster_group cluster = cg::this_cluster();
  const cg::grid_group grid = cg::this_grid();
  const int next = (cluster.block_rank() + 1) % cluster.num_blocks();
  if (threadIdx.x == 0) own = scale * table.values[cluster.block_rank()];
  cluster.sync();
  const int* other = cluster.map_shared_rank(&own, next);
  out += 4 * grid.thread_rank();
  out[0] = *other;
  out[1] = cluster.thread_rank() + 100 * cluster.thread_index().x + 10000 * cluster.dim_threads().y;
  out[2] = grid.cluster_rank() + 100 * grid.num_clusters();
  out[3] = __isGridConstant(&table) && __isClusterShared(other) && __clusterDimIsSpecified() &&
           cluster.query_shared_rank(other) == next;
  cluster.barrier_wait(cluster.barrier_arrive());
}

inline void use_clusters() {
  Table table;
  for (int i = 0; i < 16; ++i) table.values[i] = i * i;
  int* out = managed<int>(4 * 48);
  pass_round<3><<<dim3(6, 4), 2>>>(5, table, out);
  count_wrong("clusters", 48, [=](int i) {
    const int thread = i % 2, x = i / 2 % 6, y = i / 12;
    const int rank = y % 2 * 3 + x % 3;
    const int* got = out + 4 * i;
    return got[0] == 5 * table.values[(rank + 1) % 6] &&
           got[1] == 2 * rank + thread + 100 * (x % 3 * 2 + thread) + 20000 &&
           got[2] == y / 2 * 2 + x / 3 + 400 && got[3] == 1;
  });
}
