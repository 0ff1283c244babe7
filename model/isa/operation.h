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
  /// A product of 16 bits by 16, plus a word. The variant has a bit for each factor that is an
  /// upper half.
  kMultiplyAddHalves,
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
  /// Whether a reciprocal and multiply-adds can give the quotient of its operands. PTX lacks it.
  kTestDivision,
  kTestClass,
  kCompare,
  kCompareAnd,  // a, b, predicate
  kCompareOr,
  kSelect,
  kConvert,
  /// Two values to or from a pair of 8-bit floats, whose Element is the variant.
  kToEightBits,
  kFromEightBits,
  kPack,  // the variant is the width of a field
  /// Copies source 0, which is the address of the one of Program::variables that source 1 numbers.
  kPointer,
  /// One of Program::new_instructions, which the variant numbers. It has no form.
  kNew,
  /// An mma, as Instruction::product says. It has no form either.
  kMatrixMultiply,

  // These compute nothing and only take their time: part of an operation that the chip expands, and
  // the instruction that names a branch's rejoin point.
  kStep,
  kMarkRejoin,
  // Memory, run by the load/store unit. Sources 0 and 1 are the address.
  kLoad,
  /// Some lanes each give the address of a row of an 8 x 8 matrix. The variant is a MatrixOrder.
  kLoadMatrix,
  kStoreMatrix,
  kStore,
  kAtomic,
  /// A global load whose data goes to the shared address in source 2. If there is a source 3, only
  /// so many bytes are read, and zeros follow.
  kCopyAsync,
  /// Whether an mbarrier has ended the phase whose parity is source 2. The variant is a PhaseTest.
  kTestPhase,
  kTexture,
  kFence,
  /// See BulkShape.
  kCopyBulk,
  kPrint,
  kAssertFailed,

  // These read or change the state of the warp. A collective's source 0 is its member mask.
  kShuffle,
  kVote,
  kMatch,
  kReduce,
  kElect,
  kTransposeMatrix,
  kSyncWarp,
  /// One warp's part of a wgmma, as Instruction::product says.
  kGroupMultiply,
  /// These close a group of the Token that is their variant, and wait until no more than source 0
  /// of those groups are left.
  kCommit,
  kAwait,
  /// Faults if the warp has yet to wait for the wgmma whose tag is source 0.
  kCheckAwaited,
  kReadSpecial,
  /// Gives a function its arguments. Allocation turns it into moves.
  kEnter,
  kBranch,
  kCall,
  kReturn,
  kExit,
  /// Each path runs it just before they meet. It only takes its time.
  kRejoined,
  kBarrier,
  kBarrierArrive,
  kSleep,
  kTrap,
};

constexpr bool is_memory(Opcode opcode) {
  return opcode >= Opcode::kLoad && opcode <= Opcode::kAssertFailed;
}
constexpr bool is_service(Opcode opcode) {
  return opcode == Opcode::kPrint || opcode == Opcode::kAssertFailed;
}
constexpr bool has_address(Opcode opcode) {
  return opcode >= Opcode::kLoad && opcode <= Opcode::kTestPhase;
}
constexpr bool only_reads(Opcode opcode) {
  return has_address(opcode) && (opcode < Opcode::kStoreMatrix || opcode > Opcode::kAtomic);
}
/// Of those with an address.
constexpr bool writes_memory(Opcode opcode) {
  return opcode >= Opcode::kStoreMatrix && opcode <= Opcode::kCopyAsync;
}
constexpr bool is_product(Opcode opcode) {
  return opcode == Opcode::kMatrixMultiply || opcode == Opcode::kGroupMultiply;
}
constexpr bool moves_matrices(Opcode opcode) {
  return opcode == Opcode::kLoadMatrix || opcode == Opcode::kStoreMatrix;
}
constexpr bool needs_whole_warp(Opcode opcode) {
  return is_product(opcode) || moves_matrices(opcode);
}
constexpr bool needs_warp_state(Opcode opcode) {
  return opcode >= Opcode::kShuffle || needs_whole_warp(opcode) || opcode == Opcode::kTestPhase;
}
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
/// kAcquire waits for nothing, and only keeps later loads from finding older data in L1.
/// kTensorMaps does the same for later copies and the maps that the TMA engine has fetched.
enum class FenceScope : uint8_t { kDevice, kBlock, kAcquire, kTensorMaps };
enum class MatrixOrder : uint8_t { kRows, kColumns };
/// A try may sleep for a while, until the phase ends.
enum class PhaseTest : uint8_t { kTest, kTry };
/// Work that goes on after its instruction, and is waited for in groups.
enum class Token : uint8_t { kCopy, kBulkStore, kMultiply, kNone };
/// The lanes of a warp promise to reach an aligned barrier at one instruction.
/// The last two have no number.
enum class BarrierKind : uint8_t { kAligned, kUnaligned, kWarpgroup, kCluster };
enum class TrapReason : uint8_t { kInstruction, kBadFunctionPointer, kBadFree, kLargeAlloca };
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
  /// On an mbarrier. The operand's low word is a count of arrivals, and its high word is added to
  /// the bytes that are expected.
  kArrive,
  kArriveAndDrop,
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
  /// The cluster's place in the grid, and the block's in the cluster.
  kClusterX,
  kClusterY,
  kClusterZ,
  kInClusterX,
  kInClusterY,
  kInClusterZ,
  kClusterRank,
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

inline bool reads_clock(const Operation& operation) {
  const auto special = operation.variant_as<Special>();
  return operation.opcode == Opcode::kReadSpecial && special >= Special::kClockLow &&
         special <= Special::kNanosecondsHigh;
}

}  // namespace warpsim
