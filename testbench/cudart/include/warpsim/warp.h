// Warp-wide votes, shuffles, matches and reductions. The forms without _sync, which older
// programs use, act on whichever lanes are active.
#pragma once
#pragma clang system_header

#include "../host_defines.h"

WARPSIM_INTRINSIC unsigned __activemask() {
  unsigned lanes;
  asm volatile("activemask.b32 %0;" : "=r"(lanes));
  return lanes;
}

WARPSIM_INTRINSIC int __all_sync(unsigned lanes, int predicate) {
  return __nvvm_vote_all_sync(lanes, predicate);
}
WARPSIM_INTRINSIC int __any_sync(unsigned lanes, int predicate) {
  return __nvvm_vote_any_sync(lanes, predicate);
}
WARPSIM_INTRINSIC int __uni_sync(unsigned lanes, int predicate) {
  return __nvvm_vote_uni_sync(lanes, predicate);
}
WARPSIM_INTRINSIC unsigned __ballot_sync(unsigned lanes, int predicate) {
  return __nvvm_vote_ballot_sync(lanes, predicate);
}
WARPSIM_INTRINSIC int __all(int predicate) { return __all_sync(__activemask(), predicate); }
WARPSIM_INTRINSIC int __any(int predicate) { return __any_sync(__activemask(), predicate); }
WARPSIM_INTRINSIC unsigned __ballot(int predicate) {
  return __ballot_sync(__activemask(), predicate);
}

namespace __warpsim {

/// Applies `exchange` to each 32-bit word of `value`, since a shuffle moves no more than that.
template <class Value, class Exchange>
WARPSIM_INTRINSIC Value exchange_words(Value value, Exchange exchange) {
  int words[(sizeof(Value) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(Value));
#pragma unroll
  for (int& word : words) word = exchange(word);
  __builtin_memcpy(&value, words, sizeof(Value));
  return value;
}

}  // namespace __warpsim

// shfl's last operand holds the mask of the segment bits above the lane at which a segment ends.
#define WARPSIM_SHUFFLE(Value, name, mode, Selector, end_lane)                        \
  WARPSIM_INTRINSIC Value name##_sync(unsigned lanes, Value value, Selector selector, \
                                      int width = 32) {                               \
    const int segment = (32 - width) << 8 | end_lane;                                 \
    return __warpsim::exchange_words(                                                 \
        value, [=](int word) __attribute__((nodebug)) {                               \
          return __nvvm_shfl_sync_##mode##_i32(lanes, word, selector, segment);       \
        });                                                                           \
  }                                                                                   \
  WARPSIM_INTRINSIC Value name(Value value, Selector selector, int width = 32) {      \
    return name##_sync(__activemask(), value, selector, width);                       \
  }
#define WARPSIM_SHUFFLES(Value)                           \
  WARPSIM_SHUFFLE(Value, __shfl, idx, int, 31)            \
  WARPSIM_SHUFFLE(Value, __shfl_up, up, unsigned, 0)      \
  WARPSIM_SHUFFLE(Value, __shfl_down, down, unsigned, 31) \
  WARPSIM_SHUFFLE(Value, __shfl_xor, bfly, int, 31)

#define WARPSIM_MATCHES(Value, type, reg)                                                       \
  WARPSIM_INTRINSIC unsigned __match_any_sync(unsigned lanes, Value value) {                    \
    unsigned peers;                                                                             \
    asm volatile("match.any.sync." type " %0, %1, %2;" : "=r"(peers) : reg(value), "r"(lanes)); \
    return peers;                                                                               \
  }                                                                                             \
  WARPSIM_INTRINSIC unsigned __match_all_sync(unsigned lanes, Value value, int* all_equal) {    \
    unsigned peers;                                                                             \
    asm volatile("match.all.sync." type " %0, %1, %2;" : "=r"(peers) : reg(value), "r"(lanes)); \
    *all_equal = peers != 0;                                                                    \
    return peers;                                                                               \
  }

#define WARPSIM_EXCHANGES(Value, type, reg) \
  WARPSIM_SHUFFLES(Value) WARPSIM_MATCHES(Value, type, reg)
WARPSIM_EXCHANGES(int, "b32", "r")
WARPSIM_EXCHANGES(unsigned, "b32", "r")
WARPSIM_EXCHANGES(long, "b64", "l")
WARPSIM_EXCHANGES(unsigned long, "b64", "l")
WARPSIM_EXCHANGES(long long, "b64", "l")
WARPSIM_EXCHANGES(unsigned long long, "b64", "l")
WARPSIM_EXCHANGES(float, "b32", "f")
WARPSIM_EXCHANGES(double, "b64", "d")
#undef WARPSIM_EXCHANGES
#undef WARPSIM_MATCHES

// These need sm_80, as they do with nvcc.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
#define WARPSIM_REDUCTION(Value, operation, type)                                    \
  WARPSIM_INTRINSIC Value __reduce_##operation##_sync(unsigned lanes, Value value) { \
    Value all;                                                                       \
    asm volatile("redux.sync." #operation "." type " %0, %1, %2;"                    \
                 : "=r"(all)                                                         \
                 : "r"(value), "r"(lanes));                                          \
    return all;                                                                      \
  }
WARPSIM_REDUCTION(int, add, "s32")
WARPSIM_REDUCTION(int, min, "s32")
WARPSIM_REDUCTION(int, max, "s32")
WARPSIM_REDUCTION(unsigned, add, "u32")
WARPSIM_REDUCTION(unsigned, min, "u32")
WARPSIM_REDUCTION(unsigned, max, "u32")
WARPSIM_REDUCTION(unsigned, and, "b32")
WARPSIM_REDUCTION(unsigned, or, "b32")
WARPSIM_REDUCTION(unsigned, xor, "b32")
#undef WARPSIM_REDUCTION
#endif
