#pragma once

namespace warpsim::test {

/// Starts the message of a skip that CI allows.
inline constexpr const char* kExpectedSkip = "As expected: ";

#ifdef WARPSIM_ASAN_RUNTIME
inline constexpr bool kUnderAsan = true;
#else
inline constexpr bool kUnderAsan = false;
#endif

}  // namespace warpsim::test
