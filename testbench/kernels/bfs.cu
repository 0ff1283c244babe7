// Irregular access and many launches: level-by-level breadth-first search of a random graph.
// No atomics: threads that race on a vertex all store the same value.
// Usage: bfs [scale]   (the vertex count is proportional to scale)
#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>
#include <vector>

#ifndef BASE_N
#define BASE_N (16 * 1024)
#endif

__global__ void bfs_level(const int* first, const int* edge, int* depth, int* more, int n,
                          int level) {
  const int v = blockIdx.x * blockDim.x + threadIdx.x;
  if (v >= n || depth[v] != level) return;
  for (int e = first[v], end = first[v + 1]; e < end; e++) {
    const int w = edge[e];
    if (depth[w] < 0) {
      depth[w] = level + 1;
      *more = 1;
    }
  }
}

static int fail(const char* why) {
  printf("FAIL bfs: %s\n", why);
  return 1;
}
#define CHECK(call)                                \
  do {                                             \
    if ((call) != cudaSuccess) return fail(#call); \
  } while (0)

static unsigned next(unsigned& s) {
  s = s * 1664525u + 1013904223u;
  return s >> 8;
}

int main(int argc, char** argv) {
  const int scale = argc > 1 ? atoi(argv[1]) : 1;
  if (scale < 1 || scale > 1000) return fail("scale must be 1 to 1000");
  const int n = BASE_N * scale;

  // 1 to 8 edges a vertex, each to within n/16 places round a ring: the depth barely changes with
  // n.
  std::vector<int> first(n + 1), edge;
  unsigned seed = 1;
  for (int v = 0; v < n; v++) {
    for (int d = 1 + (next(seed) >> 21); d > 0; d--)
      edge.push_back((v + n - n / 16 + (next(seed) >> 2) % (n / 8)) % n);
    first[v + 1] = (int)edge.size();
  }
  std::vector<int> depth(n, -1);
  depth[0] = 0;

  std::vector<int> want(depth), queue(1, 0);
  for (size_t head = 0; head < queue.size(); head++)
    for (int v = queue[head], e = first[v]; e < first[v + 1]; e++)
      if (want[edge[e]] < 0) {
        want[edge[e]] = want[v] + 1;
        queue.push_back(edge[e]);
      }

  int *dfirst, *dedge, *ddepth, *dmore;
  CHECK(cudaMalloc(&dfirst, (n + 1) * sizeof(int)));
  CHECK(cudaMalloc(&dedge, edge.size() * sizeof(int)));
  CHECK(cudaMalloc(&ddepth, n * sizeof(int)));
  CHECK(cudaMalloc(&dmore, sizeof(int)));
  CHECK(cudaMemcpy(dfirst, first.data(), (n + 1) * sizeof(int), cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(dedge, edge.data(), edge.size() * sizeof(int), cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(ddepth, depth.data(), n * sizeof(int), cudaMemcpyHostToDevice));
  int level = 0;
  for (int more = 1; more; level++) {
    if (level > n) return fail("search did not end");
    more = 0;
    CHECK(cudaMemcpy(dmore, &more, sizeof more, cudaMemcpyHostToDevice));
    bfs_level<<<(n + 255) / 256, 256>>>(dfirst, dedge, ddepth, dmore, n, level);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(&more, dmore, sizeof more, cudaMemcpyDeviceToHost));
  }
  CHECK(cudaMemcpy(depth.data(), ddepth, n * sizeof(int), cudaMemcpyDeviceToHost));

  if (depth != want) return fail("wrong depth");
  CHECK(cudaFree(dfirst));
  CHECK(cudaFree(dedge));
  CHECK(cudaFree(ddepth));
  CHECK(cudaFree(dmore));
  printf("PASS bfs n=%d edges=%d reached=%d launches=%d\n", n, first[n], (int)queue.size(), level);
  return 0;
}
