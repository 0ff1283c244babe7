#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "config/gpu_config.h"
#include "isa/issue_record.h"
#include "isa/matrix/product.h"
#include "isa/semantics.h"
#include "support/slots.h"
#include "warpsim/new_instructions.h"

namespace warpsim {

inline constexpr uint32_t kNoPc = std::numeric_limits<uint32_t>::max();

inline constexpr uint8_t kNoSource = std::numeric_limits<uint8_t>::max();

/// One of the thread's registers, or one of the program's uniform values.
struct Operand {
  uint32_t index = 0;
  bool uniform = false;

  bool operator==(const Operand&) const = default;
};

/// A word that is the same for every thread of a launch, and so needs no register.
struct Uniform {
  enum class Kind : uint8_t {
    kLiteral,
    kParameter,  // `value` is the byte offset
    kConstant,   // likewise, in the constant bank
    kBlockSize,  // `value` is the axis
    kGridSize,
    kDynamicSharedBase,
    kDynamicSharedBytes,
    kTotalSharedBytes,
    kGridWorkspace,  // `value` is 0 for the low word and 1 for the high
    kHeapAddress,
    kGridId,
    kClusterSize,  // `value` is the axis, or 3 for all together
    kClusterCount,
    kExplicitCluster,
    kAllocaBase,
  };
  Kind kind = Kind::kLiteral;
  uint32_t value = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 of a defaulted comparison.
  auto operator<=>(const Uniform&) const = default;
};

/// kCluster is the shared memory of all blocks of a cluster, a window for each.
enum class Space : uint8_t { kGeneric, kGlobal, kShared, kLocal, kConstant, kParameter, kCluster };

/// Where the spaces of a block or thread appear among generic addresses.
inline constexpr uint32_t kWindowBytes = 1U << 24;
inline constexpr uint32_t kSharedWindow = 1 * kWindowBytes;
inline constexpr uint32_t kLocalWindow = 2 * kWindowBytes;
inline constexpr uint32_t kParameterWindow = 3 * kWindowBytes;
/// In a kernel that uses its cluster, shared memory appears here instead.
inline constexpr uint64_t kClusterWindow = uint64_t{1} << 56;
inline constexpr uint64_t kClusterBytes = uint64_t{kMaxClusterBlocks} * kWindowBytes;
/// What each thread has for alloca. Its first word says how much of that is taken.
inline constexpr uint32_t kAllocaBytes = 1U << 16;

/// How the compiler has an atomic done.
enum class AtomicMethod : uint8_t {
  kByLane,
  /// Lanes on one address are summed first, and count as one.
  kMerged,
  /// The load of a compare-and-swap loop.
  kLoopLoad,
  /// The compare-and-swap of a loop. Only the first lane on each bank tries; the others fail.
  kOnePerBank,
};

/// Sources 0 and 1 of a memory instruction are the address, and the data follows.
inline constexpr size_t kFirstDataSource = 2;

/// What PTX's memory model makes of an access, fence or barrier. Only the checker asks. A fence
/// that lowering added has none of these.
struct MemoryOrder {
  /// It is atomic, volatile or relaxed, so it may meet another of its kind in any order.
  bool strong : 1 = false;
  bool is_volatile : 1 = false;
  /// It says that it orders nothing, whereas old code says nothing at all.
  bool relaxed : 1 = false;
  bool acquires : 1 = false;
  bool releases : 1 = false;
  bool block_scope : 1 = false;
};

struct MemoryAccess {
  Space space = Space::kGeneric;
  /// Each element has a register of its own; a 64-bit value is two elements.
  uint8_t element_bytes = 4;
  uint8_t elements = 1;
  bool sign_extend = false;
  /// Keeps its order among the thread's accesses, and is not served by L1.
  bool coherent = false;
  /// It is volatile or of system scope: the host or another GPU may be on the other side.
  bool system = false;
  /// An atomic without a memory order, which a load from elsewhere may pass.
  bool unordered = false;
  /// Nothing writes it during the launch.
  bool read_only = false;
  /// A constant that is the same for all threads, on a chip with a port of its own for those.
  bool uniform = false;
  /// An atomic that takes effect when the thread's earlier asynchronous copies have.
  bool after_copies = false;
  AtomicMethod atomic_method{};
  MemoryOrder order{};
  /// For a word that lowering split off a wider load: that load's size, and the word's place in it.
  uint8_t split_from_bytes = 0;
  uint8_t split_offset = 0;
  int32_t offset = 0;

  [[nodiscard]] uint32_t bytes() const { return uint32_t{element_bytes} * elements; }
  [[nodiscard]] uint32_t bytes_as_written() const {
    return std::max<uint32_t>(bytes(), split_from_bytes);
  }
  /// The bits that are wrong for the access as it was written; 0 if it is aligned.
  [[nodiscard]] uint32_t misalignment(uint32_t address) const {
    return (address - split_offset) & (bytes_as_written() - 1);
  }
};

/// The sources of a bulk copy are in the order of Source, with the coordinates in place of the size
/// if it has any. One that reduces has the Combine as its variant.
struct BulkShape {
  enum class Way : uint8_t { kIn, kOut, kAcross };
  /// kOther is a global address, the address of a tensor map, or that of another block's memory.
  enum Source : uint8_t { kShared, kBarrier, kBlocks, kOther, kOtherHigh, kSize };

  Way way{};
  /// 0 without a tensor map.
  uint8_t rank = 0;
  bool multicast = false;
  bool reduces = false;
};

enum class Guard : uint8_t { kAlways, kIfTrue, kIfFalse };
constexpr Guard opposite(Guard guard) {
  return guard == Guard::kIfTrue ? Guard::kIfFalse : Guard::kIfTrue;
}

/// One machine instruction. Lowering builds it with virtual registers and ends with physical ones.
struct Instruction {
  Operation operation;
  /// Null if the lanes compute nothing, and for kNew and products.
  Routine routine = nullptr;
  CostClass cost = CostClass::kSimple;
  Unit unit = Unit::kSp;
  /// On the unit, beyond the passes.
  uint8_t extra_cycles = 0;
  uint16_t passes = 1;
  uint16_t latency_cycles = 0;

  Guard guard = Guard::kAlways;
  uint8_t source_count = 0;
  uint8_t destination_count = 0;
  /// A backward branch of a loop that may be waiting for another thread.
  bool may_spin = false;
  /// This source is not a value but the address of one, which `operand_load` fetches.
  uint8_t loaded_source = kNoSource;
  /// It is such a load, and issues as part of the instruction that it feeds.
  bool feeds_operand = false;
  uint32_t operand_load = kNoPc;
  uint32_t guard_register = 0;
  /// Unless 0, it also waits for the load so many instructions before it.
  uint32_t awaited_load = 0;

  MemoryAccess access;
  uint32_t target = kNoPc;
  /// Where the two sides of a branch meet again.
  uint32_t rejoin = kNoPc;
  /// Index into Program::origins.
  uint32_t origin = 0;
  IssueRecord record;
  Slots<Operand, kMaxSources> source_slots;
  Slots<uint32_t, kMaxDestinations> destination_slots;
  MatrixProduct product;
  BulkShape bulk;

  [[nodiscard]] bool computes() const {
    return routine != nullptr || operation.opcode == Opcode::kNew || is_product(operation.opcode);
  }
  /// That which its end counts towards.
  [[nodiscard]] Token token() const {
    if (operation.opcode == Opcode::kCopyAsync) return Token::kCopy;
    if (operation.opcode == Opcode::kGroupMultiply) return Token::kMultiply;
    const bool stores = operation.opcode == Opcode::kCopyBulk && bulk.way == BulkShape::Way::kOut;
    return stores ? Token::kBulkStore : Token::kNone;
  }
  [[nodiscard]] std::span<const Operand> sources() const {
    return {source_slots.data(), source_count};
  }
  std::span<Operand> sources() { return {source_slots.data(), source_count}; }
  [[nodiscard]] std::span<const uint32_t> destinations() const {
    return {destination_slots.data(), destination_count};
  }
  std::span<uint32_t> destinations() { return {destination_slots.data(), destination_count}; }
};

/// Calls `visit` with each register that the instruction reads, as a reference.
template <class AnyInstruction, class Visit>
void for_each_read(AnyInstruction& instruction, Visit visit) {
  if (instruction.guard != Guard::kAlways) visit(instruction.guard_register);
  for (auto& source : instruction.sources()) {
    if (!source.uniform) visit(source.index);
  }
}

/// These call `visit` with every register of the sources, and of the destinations.
template <class Visit>
void for_each_source_row(const Instruction& instruction, Visit visit) {
  for (const Operand& source : instruction.sources()) {
    if (!source.uniform) visit(source.index);
  }
}

template <class Visit>
void for_each_destination_row(const Instruction& instruction, Visit visit) {
  for (const uint32_t row : instruction.destinations()) visit(row);
}

/// The guard, and then both of those.
template <class Visit>
void for_each_row(const Instruction& instruction, Visit visit) {
  if (instruction.guard != Guard::kAlways) visit(instruction.guard_register);
  for_each_source_row(instruction, visit);
  for_each_destination_row(instruction, visit);
}

/// Whether a source is the upper half of a 64-bit operand or address.
inline bool is_high_source(const Instruction& instruction, size_t slot) {
  const Operation& operation = instruction.operation;
  if (operation.opcode >= Opcode::kStep) return slot == 1 && has_address(operation.opcode);
  if (operation.opcode == Opcode::kMultiplyAddWide) return slot == 3;
  return bits_of(operation.source_type) == 64 && slot % 2 == 1;
}

struct KernelParameter {
  uint32_t offset = 0;
  uint32_t bytes = 0;
  Type type = Type::kU8;
};

/// A shared, local or constant variable. Its address is the result of a kPointer.
struct PointedVariable {
  std::string name;
  Space space{};
  /// In its space, unless that is local.
  uint32_t offset = 0;
  /// 0 for dynamic shared memory.
  uint32_t bytes = 0;
  /// It holds all arrays of a function, whose start is the one place that takes its address.
  bool is_frame = false;
};

/// An operation that lowering turns into many instructions.
enum class Division : uint8_t { kNone, kInteger, kFloat };

/// A kernel and the functions that it calls, lowered for one chip. It starts at pc 0.
struct Program {
  std::string name;
  /// The first `length` are what warps run. Their operand loads follow.
  std::vector<Instruction> code;
  uint32_t length = 0;
  std::vector<Uniform> uniforms;
  /// "file:line", of the CUDA source where the PTX records it and else of the PTX.
  std::vector<std::string> origins;
  /// By origin: it stands for code that has no line of its own, as that of two lines merged has.
  std::vector<bool> borrowed_origins;
  /// By origin. A line's divisions, remainders and roots have origins apart from the rest of it.
  std::vector<Division> origin_divisions;
  std::vector<KernelParameter> parameters;
  uint32_t parameter_bytes = 0;

  /// The rows of a warp, in order. Only the first kind counts towards occupancy.
  uint32_t registers = 0;
  uint32_t predicates = 0;
  uint32_t address_registers = 0;
  /// A 32-bit chip has no upper half of an address. These keep it, so that a wild one still faults.
  uint32_t high_words = 0;
  uint32_t static_shared_bytes = 0;
  /// Per thread: the deepest chain of frames, counting each function once.
  uint32_t local_bytes = 0;
  bool recursive = false;
  bool uses_alloca = false;
  /// Its blocks can tell that they are in a cluster. A shared address then holds its block's rank.
  bool uses_clusters = false;
  bool uses_heap = false;
  /// It has such an access or fence, so others may read its stores while it runs.
  bool talks_to_system = false;
  bool loads_constants = false;
  /// A bit for each Unit that an instruction needs.
  uint32_t units_used = 0;
  /// From __launch_bounds__; 0 for no limit.
  uint32_t max_threads_per_block = 0;
  /// From .reqntid: the only shape that its blocks may have.
  std::optional<std::array<uint32_t, 3>> required_block;
  /// From .reqnctapercluster, .maxclusterrank (0 for no limit) and .explicitcluster.
  std::optional<std::array<uint32_t, 3>> required_cluster;
  uint32_t max_cluster_blocks = 0;
  bool needs_cluster = false;
  /// With setmaxnreg, the registers that a warp starts with, while some come to have more. Else 0.
  uint32_t first_registers = 0;
  /// The device address of the module's constant bank.
  uint64_t constant_base = 0;
  /// All that the configuration adds to PTX.
  std::vector<NewInstruction> new_instructions;
  /// What the kernel uses that is newer than the chip.
  std::vector<std::string> newer_features;
  /// The same kernel with every access as its PTX has it, if it is to be checked or followed.
  std::shared_ptr<const Program> as_written;
  /// Only that one has any.
  std::vector<PointedVariable> variables;

  [[nodiscard]] const Program& as_run() const {
    return as_written != nullptr ? *as_written : *this;
  }
  /// The last row takes results that nothing reads, and an operand on its way from memory.
  [[nodiscard]] uint32_t sink_row() const {
    return registers + predicates + address_registers + high_words;
  }
  [[nodiscard]] uint32_t rows_per_warp() const { return sink_row() + 1; }
};

}  // namespace warpsim
