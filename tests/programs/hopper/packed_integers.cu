// needs: cc 9.0 - DPX, the SIMD intrinsics, the video instructions and cvt.pack
// flags: -arch=sm_90a --extended-lambda -cudart shared
#include "common.h"

constexpr int kCount = 192;

// Lane i of a word cut into lanes of so many bits, unsigned and signed.
long u(unsigned x, int bits = 32, int i = 0) { return x >> bits * i & ((1l << bits) - 1); }
long s(unsigned x, int bits = 32, int i = 0) {
  return u(x, bits, i) - (u(x, bits, i) >> (bits - 1) << bits);
}
long clamp_u(long x, int bits) { return std::clamp(x, 0l, (1l << bits) - 1); }
long clamp_s(long x, int bits) {
  return std::clamp(x, -(1l << (bits - 1)), (1l << (bits - 1)) - 1);
}

template <class F>
unsigned join(int bits, F lane) {
  unsigned word = 0;
  for (int i = 0; i < 32 / bits; i++) word |= u(lane(i), bits) << bits * i;
  return word;
}

template <class F>
__global__ void apply(const uint3* in, unsigned* out, F f) {
  out[threadIdx.x] = f(in[threadIdx.x].x, in[threadIdx.x].y, in[threadIdx.x].z);
}

// Half of the operands are made of bytes at the edges of their ranges.
unsigned operand() {
  const uint8_t edges[] = {0, 0, 1, 0x7f, 0x80, 0xff, 0xff};
  if (next_random() % 2) return next_random();
  return join(8, [&](int) { return edges[next_random() % 7]; });
}

template <class Device, class Host>
void run(const char* name, Device device, Host host) {
  vector<uint3> in(kCount);
  for (uint3& x : in) x = {operand(), operand(), operand()};
  unsigned* out = zeros<unsigned>(kCount);
  apply<<<1, kCount>>>(upload(in), out, device);
  const auto got = report(name, out, kCount);
  check_each(kCount, [&](int i) { return got[i] == host(in[i].x, in[i].y, in[i].z); });
}

#define OF_ABC (unsigned a, unsigned b, unsigned c)->unsigned
#define CALL(call, want) \
  run(                   \
      #call, [] __device__ OF_ABC { return call; }, [] OF_ABC { return want; })
#define PTX(text, want)                                        \
  run(                                                         \
      text,                                                    \
      [] __device__ OF_ABC {                                   \
        unsigned d;                                            \
        asm("{" text ";}" : "=r"(d) : "r"(a), "r"(b), "r"(c)); \
        return d;                                              \
      },                                                       \
      [] OF_ABC { return want; })
#define LANES(bits, lane) join(bits, [&](int i) { return lane; })

__device__ unsigned max_and_flags(unsigned a, unsigned b) {
  bool high, low;
  const unsigned larger = __vibmax_u16x2(a, b, &high, &low);
  return larger + 2 * high + low;
}

int main() {
  using std::max;
  using std::min;
  CALL(__vimax3_s32_relu(a, b, c), max({s(a), s(b), s(c), 0l}));
  CALL(__vimin3_u16x2(a, b, c), LANES(16, min({u(a, 16, i), u(b, 16, i), u(c, 16, i)})));
  CALL(__vimin_s16x2_relu(a, b), LANES(16, max(min(s(a, 16, i), s(b, 16, i)), 0l)));
  CALL(__viaddmin_u32(a, b, c), min(a + b, c));
  CALL(__viaddmax_s16x2_relu(a, b, c),
       LANES(16, max({s(u(a, 16, i) + u(b, 16, i), 16), s(c, 16, i), 0l})));
  CALL(max_and_flags(a, b), LANES(16, max(u(a, 16, i), u(b, 16, i))) + 2 * (a >> 16 >= b >> 16) +
                                (u(a, 16) >= u(b, 16)));

  CALL(__vaddss4(a, b), LANES(8, clamp_s(s(a, 8, i) + s(b, 8, i), 8)));
  CALL(__vsubus2(a, b), LANES(16, clamp_u(u(a, 16, i) - u(b, 16, i), 16)));
  CALL(__vabsdiffs4(a, b), LANES(8, labs(s(a, 8, i) - s(b, 8, i))));
  CALL(__vavgu4(a, b), LANES(8, (u(a, 8, i) + u(b, 8, i) + 1) / 2));
  CALL(__vcmpgts2(a, b), LANES(16, -(s(a, 16, i) > s(b, 16, i))));
  CALL(__vsads2(a, b), labs(s(a, 16) - s(b, 16)) + labs(s(a, 16, 1) - s(b, 16, 1)));

  PTX("vadd.s32.s32.s32.sat %0, %1, %2", clamp_s(s(a) + s(b), 32));
  PTX("vsub.s32.u32.s32.max %0, %1.h1, %2.b2, %3", max(u(a, 16, 1) - s(b, 8, 2), s(c)));
  PTX("vabsdiff.u32.u32.u32.add %0, %1.b0, %2.b3, %3", labs(u(a, 8) - u(b, 8, 3)) + c);
  PTX("vmin.s32.s32.s32 %0.h0, %1.h1, %2.h0, %3",
      (c & 0xffff0000) | u(min(s(a, 16, 1), s(b, 16)), 16));
  PTX("vshr.u32.u32.u32.wrap %0, %1, %2.b1", a >> u(b, 8, 1) % 32);
  // Silicon takes the addend as signed.
  PTX("vmad.u32.u32.u32.shr7 %0, %1.h0, %2.b1, %3", (u(a, 16) * u(b, 8, 1) + s(c, 32)) >> 7);
  PTX("vset.s32.u32.lt.add %0, %1.b1, %2.b0, %3", (s(a, 8, 1) < u(b, 8)) + c);
  PTX("vadd2.u32.u32.s32.sat %0, %1.h01, %2, %3",
      LANES(16, clamp_u(u(a, 16, 1 - i) + s(b, 16, i), 16)));
  PTX("vmax4.s32.s32.s32 %0.b20, %1, %2, %3",
      LANES(8, i % 2 ? s(c, 8, i) : max(s(a, 8, i), s(b, 8, i))));
  PTX("vset4.u32.u32.ge %0, %1.b0123, %2, %3", LANES(8, u(a, 8, 3 - i) >= u(b, 8, i)));

  PTX("cvt.pack.sat.s16.s32 %0, %1, %2", LANES(16, clamp_s(s(i ? a : b), 16)));
  PTX("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %3", c << 16 | clamp_u(s(a), 8) << 8 | clamp_u(s(b), 8));
  PTX(".reg .s32 x, y; shr.s32 x, %1, 27; shr.s32 y, %2, 27; cvt.pack.sat.s4.s32.b32 %0, x, y, %3",
      c << 8 | u(clamp_s(s(a) >> 27, 4), 4) << 4 | u(clamp_s(s(b) >> 27, 4), 4));
}
