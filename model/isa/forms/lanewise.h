#pragma once

#include <bit>
#include <type_traits>
#include <utility>

#include "isa/semantics.h"

// Turns a function of one lane's values into a Routine over a warp. The function's parameter types
// say how to read the sources: 64-bit types take two rows. It may take the Operation first.
namespace warpsim {

/// A result with a flag, which goes to one more destination.
template <class T>
struct Flagged {
  T value;
  bool flag;
};

/// A 64-bit value as its two rows have it. Joining them costs a vector unit more than a sum does.
struct WordPair {
  uint32_t low;
  uint32_t high;
};

namespace lanewise_detail {

template <class T>
inline constexpr size_t kRows = sizeof(T) > 4 ? 2 : 1;
template <class T>
inline constexpr size_t kRows<Flagged<T>> = kRows<T> + 1;

template <class T>
T read(const Row* const* rows, uint32_t lane) {
  if constexpr (std::is_same_v<T, WordPair>)
    return {(*rows[0])[lane], (*rows[1])[lane]};
  else if constexpr (sizeof(T) == 8)
    return std::bit_cast<T>(join_words((*rows[0])[lane], (*rows[1])[lane]));
  else if constexpr (sizeof(T) == 4)
    return std::bit_cast<T>((*rows[0])[lane]);
  else
    return static_cast<T>((*rows[0])[lane]);
}

template <class T>
void write(Row* rows, uint32_t lane, T value) {
  if constexpr (sizeof(T) == 8) {
    rows[0][lane] = low_word(std::bit_cast<uint64_t>(value));
    rows[1][lane] = high_word(std::bit_cast<uint64_t>(value));
  } else if constexpr (sizeof(T) == 4) {
    rows[0][lane] = std::bit_cast<uint32_t>(value);
  } else {
    rows[0][lane] = static_cast<uint32_t>(value);
  }
}

inline void write(Row* rows, uint32_t lane, WordPair value) {
  rows[0][lane] = value.low;
  rows[1][lane] = value.high;
}

template <class T>
void write(Row* rows, uint32_t lane, Flagged<T> result) {
  write(rows, lane, result.value);
  write(rows + kRows<T>, lane, result.flag);
}

inline void assign(Row& destination, const Row& result) {
  // Lane by lane, since a copy of the whole would go through memory in narrower pieces.
#pragma GCC unroll 32
  for (uint32_t lane = 0; lane < kWarpSize; ++lane) destination[lane] = result[lane];
}

inline void merge(Row& destination, const Row& result, LaneMask lanes) {
  for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
    const uint32_t take = -static_cast<uint32_t>((lanes & kLaneBits[lane]) != 0);
    destination[lane] = (result[lane] & take) | (destination[lane] & ~take);
  }
}

template <auto kFunction, class Result, class... Arguments>
struct Caller {
  template <bool kEveryLane>
  static void run(const Operation& operation, const Operands& operands, LaneMask lanes) {
    // Local copies, so that the compiler sees that nothing aliases the results.
    const Operation modifiers = operation;
    const auto sources = operands.sources;
    std::array<Row, kRows<Result>> results;
    const auto compute = [&](uint32_t lane) {
      write(results.data(), lane,
            call(modifiers, sources.data(), lane, std::index_sequence_for<Arguments...>{}));
    };
    if constexpr (kEveryLane) {
      for (uint32_t lane = 0; lane < kWarpSize; ++lane) compute(lane);
    } else {
      results = {};
      for (const uint32_t lane : Bits(lanes)) compute(lane);
    }
    for (size_t i = 0; i < results.size(); ++i) {
      if (kEveryLane && lanes == kAllLanes) {
        assign(*operands.destinations[i], results[i]);
      } else {
        merge(*operands.destinations[i], results[i], lanes);
      }
    }
  }

  static constexpr size_t first_row(size_t argument) {
    size_t row = 0;
    size_t index = 0;
    ((row += index++ < argument ? kRows<Arguments> : 0), ...);
    return row;
  }

  template <size_t... kIndex>
  static Result call(const Operation& operation, const Row* const* rows, uint32_t lane,
                     std::index_sequence<kIndex...> /*arguments*/) {
    if constexpr (std::is_invocable_v<decltype(kFunction), Arguments...>) {
      return kFunction(read<Arguments>(rows + first_row(kIndex), lane)...);
    } else {
      return kFunction(operation, read<Arguments>(rows + first_row(kIndex), lane)...);
    }
  }
};

template <auto kFunction, class Pointer = decltype(kFunction)>
struct Lanewise;
template <auto kFunction, class Result, class... Arguments>
struct Lanewise<kFunction, Result (*)(Arguments...)> : Caller<kFunction, Result, Arguments...> {};
template <auto kFunction, class Result, class... Arguments>
struct Lanewise<kFunction, Result (*)(const Operation&, Arguments...)>
    : Caller<kFunction, Result, Arguments...> {};

template <auto kFunction>
[[gnu::flatten]]
#ifdef __x86_64__
[[gnu::target("avx2,fma")]]
#endif
void run_vector(const Operation& operation, const Operands& operands, LaneMask lanes) {
  Lanewise<kFunction>::template run<true>(operation, operands, lanes);
}

}  // namespace lanewise_detail

/// For cheap functions without side effects: computes all 32 lanes with vector instructions.
template <auto kFunction>
inline constexpr std::array<Routine, 2> kVector{
    &lanewise_detail::Lanewise<kFunction>::template run<true>,
    &lanewise_detail::run_vector<kFunction>};

/// For costly or rare functions: computes the active lanes one by one.
template <auto kFunction>
inline constexpr std::array<Routine, 2> kScalar{
    &lanewise_detail::Lanewise<kFunction>::template run<false>,
    &lanewise_detail::Lanewise<kFunction>::template run<false>};

}  // namespace warpsim
