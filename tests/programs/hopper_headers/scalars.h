#pragma once

#include "tools.h"

__global__ void use_scalars(unsigned long long* digests, float4* sums) {
  const unsigned t = threadIdx.x;
  const unsigned a = t * 0x9e3779b9, b = t % 4 == 0 ? a : a * a + 7, c = b * a ^ 0x85ebca6b;
  Digest digest;
  digest.add(__vimax3_s32(a, b, c), __vimin3_u32(a, b, c), __vimax3_u16x2(a, b, c),
             __vimin3_s16x2_relu(a, b, c));
  digest.add(__viaddmax_s16x2(a, b, c), __viaddmin_u16x2(a, b, c),
             __viaddmin_s32_relu(a >> 2, b >> 2, c));
  digest.add(__vimax_s32_relu(a, b), __vimin_s16x2_relu(a, b));
  bool first[3];
  digest.add(__vibmax_s16x2(a, b, first, first + 1), __vibmin_u32(a, b, first + 2));
  digest.add(first[0], first[1], first[2]);
  __shared__ uint4 wide[32];
  wide[t] = {a, b, c, t};
  const uint4 before = atomicExch(wide + t, uint4{c, a, b, 1});
  const uint4 seen = atomicCAS(wide + t, uint4{c, a, b, t % 2}, before);
  digest.add(before.x, before.w, seen.y, seen.z, wide[t].x, wide[t].w);
  digests[t] = digest.sum;
  atomicAdd(sums, make_float4(1, 2, 3, 4));
  atomicAdd_block(reinterpret_cast<float2*>(sums + 1), make_float2(5, 6));
}

inline void compute_scalars() {
  auto* digests = managed<unsigned long long>(32);
  auto* sums = managed<float4>(2);
  use_scalars<<<1, 32>>>(digests, sums);
  count_wrong("vector atomics", 6,
              [=](int i) { return reinterpret_cast<float*>(sums)[i] == 32 * (i + 1); });
  Digest digest;
  for (int i = 0; i < 32; ++i) digest.add(digests[i]);
  printf("DPX and wide atomics: %llx\n", digest.sum);
}
