#pragma once

#include <cstdint>

#include "isa/type.h"

namespace warpsim {

enum class Opcode : uint8_t {
  // Functions of a lane's own operands, defined in forms/.
  kMove,
  kAdd,
  kSubtract,
  kAddCarry,  // a, b, carry -> sum, carry
  kSubtractCarry,
  kAddThree,  // the variant has a bit for each operand that is negated
  kMultiply,
  kMultiplyAdd,
  kMultiplyHigh,
  kMultiplyAddHigh,
  kMultiplyWide,
  kMultiplyAddWide,
  kMultiplyAdd24,
  kMultiplyAddHigh24,
  kDivide,
  kRemainder,
  kAbsolute,
  kNegate,
  kMinimum,
  kMaximum,
  kAbsoluteDifferenceAdd,
  kPackedDifference,  // the variant is the width of a field
  kPackedDifferenceSum,
  kDotProduct4,
  kDotProduct2Low,
  kDotProduct2High,
  kAnd,
  kOr,
  kXor,
  kNot,
  kLogicalNot,
  kLookupTable,
  kShiftLeft,
  kShiftRight,
  kFunnelLeft,
  kFunnelRight,
  kPopulationCount,
  kLeadingZeros,
  kFindHighestBit,
  kReverseBits,
  kExtractBits,
  kInsertBits,
  kPermuteBytes,
  kBitMask,
  kExtend,
  kFindNthBit,
  kReciprocal,
  kSquareRoot,
  kReciprocalSquareRoot,
  kSine,
  kCosine,
  kLog2,
  kExp2,
  kTanh,
  kCopySign,
  kTestClass,
  kCompare,
  kCompareAnd,  // a, b, predicate
  kCompareOr,
  kSelect,
  kConvert,
  /// One of Program::new_instructions, which the variant numbers. It has no form.
  kNew,

  // These compute nothing and only take their time: part of an operation that the chip expands, and
  // the instruction that names a branch's rejoin point.
  kStep,
  kMarkRejoin,
  // Memory, run by the load/store unit. Sources 0 and 1 are the address.
  kLoad,
  kStore,
  kAtomic,
  kTexture,
  kFence,
  kPrint,
  kAssertFailed,

  // These read or change the state of the warp. A collective's source 0 is its member mask.
  kShuffle,
  kVote,
  kMatch,
  kReduce,
  kSyncWarp,
  kReadSpecial,
  kBranch,
  kCall,
  kReturn,
  kExit,
  /// Stands where diverged paths meet. It only takes its time.
  kRejoined,
  kBarrier,
  kBarrierArrive,
  kSleep,
  kTrap,
};

constexpr bool is_memory(Opcode opcode) {
  return opcode >= Opcode::kLoad && opcode <= Opcode::kAssertFailed;
}
constexpr bool has_address(Opcode opcode) {
  return opcode >= Opcode::kLoad && opcode <= Opcode::kAtomic;
}
constexpr bool needs_warp_state(Opcode opcode) { return opcode >= Opcode::kShuffle; }
constexpr bool is_control(Opcode opcode) { return opcode >= Opcode::kBranch; }

enum class Rounding : uint8_t { kNearestEven, kTowardZero, kDown, kUp, kNearestAway };

/// A form must accept every modifier of an operation, so that none is ever ignored.
enum Modifier : uint16_t {
  kFlushToZero = 1 << 0,
  kSaturate = 1 << 1,
  kRelu = 1 << 2,
  kSaturateFinite = 1 << 3,
  kPropagateNan = 1 << 4,
  kApproximate = 1 << 5,
  kFullRange = 1 << 6,
  /// The rounding is other than to nearest even.
  kDirected = 1 << 7,
  /// Round to a whole number.
  kIntegral = 1 << 8,
  kClamp = 1 << 9,
  kShiftAmount = 1 << 10,
  // Of a multiply-add. PTX cannot say these; lowering adds them.
  kNegatedProduct = 1 << 11,
  kNegatedAddend = 1 << 12,
  kTruncatedProduct = 1 << 13,
  /// Likewise: a predicate follows the result, of whether that has the variant's relation to zero.
  kTestsResult = 1 << 14,
  /// A minimum or maximum of magnitudes, whose sign is that of the operands' product.
  kXorSign = 1 << 15,
};

/// A comparison is the set of relations that make it true.
enum Relation : uint8_t { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };

/// kTestClass is likewise a set of these.
enum FloatClass : uint8_t { kZero = 1, kSubnormal = 2, kNormal = 4, kInfinite = 8, kNan = 16 };

enum class PermuteMode : uint8_t {
  kGeneral,
  kForward4,
  kBackward4,
  kReplicate8,
  kClampLeft,
  kClampRight,
  kReplicate16
};
enum class ShuffleMode : uint8_t { kUp, kDown, kButterfly, kIndex };
/// An SM's own accesses to an address stay in order, so a block's fence binds only the compiler.
enum class FenceScope : uint8_t { kDevice, kBlock };
/// The lanes of a warp promise to reach an aligned barrier at one instruction.
enum class BarrierKind : uint8_t { kAligned, kUnaligned };
enum class TrapReason : uint8_t { kInstruction, kBadFunctionPointer, kBadFree };
enum class VoteMode : uint8_t { kAll, kAny, kUniform, kBallot };

/// What an atomic or a warp reduction does. The device heap is served as two atomics, which puts
/// the calls of all SMs in one order.
enum class Combine : uint8_t {
  kAdd,
  kMinimum,
  kMaximum,
  kAnd,
  kOr,
  kXor,
  kIncrement,
  kDecrement,
  kExchange,
  kCompareAndSwap,
  kMalloc,
  kFree,
};

enum class Special : uint8_t {
  kThreadX,
  kThreadY,
  kThreadZ,
  kBlockX,
  kBlockY,
  kBlockZ,
  kLane,
  kWarpSlot,
  kSm,
  kLanesEqual,
  kLanesBelow,
  kLanesUpTo,
  kLanesAbove,
  kLanesFrom,
  kActiveLanes,
  kClockLow,
  kClockHigh,
  kNanosecondsLow,
  kNanosecondsHigh,
  /// The high word that went with the low word last read of either.
  kTimerHigh,
  /// Of the threads at the warp's last barrier, those whose predicate was true, and false.
  kBarrierAyes,
  kBarrierNoes,
};

struct Operation {
  Opcode opcode{};
  Type type = Type::kU32;
  /// Differs from `type` only in conversions and dot products.
  Type source_type = type;
  Rounding rounding = Rounding::kNearestEven;
  uint16_t modifiers = 0;
  /// One of the enumerations above, as the opcode implies.
  uint8_t variant = 0;

  [[nodiscard]] constexpr bool has(Modifier modifier) const { return (modifiers & modifier) != 0; }

  template <class Enum>
  [[nodiscard]] constexpr Enum variant_as() const {
    return static_cast<Enum>(variant);
  }

  template <class Enum>
  [[nodiscard]] constexpr Operation with_variant(Enum value) const {
    Operation copy = *this;
    copy.variant = static_cast<uint8_t>(value);
    return copy;
  }
};

}  // namespace warpsim
