#pragma once

namespace warpsim::test {

/// Starts the message of a skip that CI allows.
inline constexpr const char* kExpectedSkip = "As expected: ";

}  // namespace warpsim::test
