// Barriers in shared memory, at which threads arrive without waiting.
#pragma once

#include <stdint.h>

#include "device_functions.h"

typedef uint64_t __mbarrier_t;
typedef uint64_t __mbarrier_token_t;

#ifdef __CUDA__
#pragma clang system_header

namespace __warpsim {
WARPSIM_INTRINSIC unsigned shared_address(const void* pointer) {
  return __cvta_generic_to_shared(pointer);
}
}  // namespace __warpsim

WARPSIM_INTRINSIC uint32_t __mbarrier_maximum_count() { return (1 << 20) - 1; }

WARPSIM_INTRINSIC void __mbarrier_init(__mbarrier_t* barrier, uint32_t count) {
  asm volatile("mbarrier.init.shared.b64 [%0], %1;"
               :
               : "r"(__warpsim::shared_address(barrier)), "r"(count)
               : "memory");
}
WARPSIM_INTRINSIC void __mbarrier_inval(__mbarrier_t* barrier) {
  asm volatile("mbarrier.inval.shared.b64 [%0];"
               :
               : "r"(__warpsim::shared_address(barrier))
               : "memory");
}

#define WARPSIM_ARRIVAL(name, instruction)                           \
  WARPSIM_INTRINSIC __mbarrier_token_t name(__mbarrier_t* barrier) { \
    __mbarrier_token_t token;                                        \
    asm volatile(instruction ".shared.b64 %0, [%1];"                 \
                 : "=l"(token)                                       \
                 : "r"(__warpsim::shared_address(barrier))           \
                 : "memory");                                        \
    return token;                                                    \
  }
WARPSIM_ARRIVAL(__mbarrier_arrive, "mbarrier.arrive")
WARPSIM_ARRIVAL(__mbarrier_arrive_and_drop, "mbarrier.arrive_drop")
#undef WARPSIM_ARRIVAL

// `more` is the operand that limits the time of a try.
#define WARPSIM_PHASE_TEST(declaration, instruction, more, ...)                \
  WARPSIM_INTRINSIC bool declaration {                                         \
    unsigned over;                                                             \
    asm volatile("{ .reg .pred p; " instruction ".shared.b64 p, [%1], %2" more \
                 "; selp.u32 %0, 1, 0, p; }"                                   \
                 : "=r"(over)                                                  \
                 : "r"(__warpsim::shared_address(barrier)), __VA_ARGS__        \
                 : "memory");                                                  \
    return over;                                                               \
  }
WARPSIM_PHASE_TEST(__mbarrier_test_wait(__mbarrier_t* barrier, __mbarrier_token_t token),
                   "mbarrier.test_wait", "", "l"(token))
WARPSIM_PHASE_TEST(__mbarrier_test_wait_parity(__mbarrier_t* barrier, bool parity),
                   "mbarrier.test_wait.parity", "", "r"(int(parity)))
WARPSIM_PHASE_TEST(__mbarrier_try_wait(__mbarrier_t* barrier, __mbarrier_token_t token,
                                       uint32_t nanoseconds),
                   "mbarrier.try_wait", ", %3", "l"(token), "r"(nanoseconds))
WARPSIM_PHASE_TEST(__mbarrier_try_wait_parity(__mbarrier_t* barrier, bool parity,
                                              uint32_t nanoseconds),
                   "mbarrier.try_wait.parity", ", %3", "r"(int(parity)), "r"(nanoseconds))
#undef WARPSIM_PHASE_TEST

#endif
