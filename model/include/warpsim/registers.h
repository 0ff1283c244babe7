#pragma once

#include <array>
#include <cstdint>

// What a driver of warpsim::Gpu needs. All is little-endian. Later versions add to it, and change
// nothing that is here.
namespace warpsim::registers {

// Offsets on the control socket. A register has 32 bits unless it says otherwise.
inline constexpr uint64_t kId = 0x000;
inline constexpr uint64_t kVersion = 0x004;
inline constexpr uint64_t kSmCount = 0x008;
inline constexpr uint64_t kClockMhz = 0x00c;
inline constexpr uint64_t kDescriptor = 0x010;  // 64 bits
inline constexpr uint64_t kDoorbell = 0x018;
inline constexpr uint64_t kStatus = 0x01c;
inline constexpr uint64_t kInterruptEnable = 0x020;
inline constexpr uint64_t kInterruptPending = 0x024;
inline constexpr uint64_t kCycles = 0x028;  // 64 bits
inline constexpr uint64_t kFaultKind = 0x030;
inline constexpr uint64_t kMessageBytes = 0x034;
inline constexpr uint64_t kFaultAddress = 0x038;     // 64 bits
inline constexpr uint64_t kFaultBlock = 0x040;       // Three registers: x, y and z
inline constexpr uint64_t kFaultThread = 0x04c;      // Three registers: x, y and z
inline constexpr uint64_t kVariableAddress = 0x058;  // 64 bits
inline constexpr uint64_t kVariableBytes = 0x060;    // 64 bits
inline constexpr uint64_t kPrintedBytes = 0x068;     // 64 bits
inline constexpr uint64_t kCounterCount = 0x070;
inline constexpr uint64_t kCounterSelect = 0x074;
inline constexpr uint64_t kCounterValue = 0x078;  // 64 bits
inline constexpr uint64_t kQueue = 0x080;
inline constexpr uint64_t kCommandsDone = 0x084;
inline constexpr uint64_t kCounterName = 0xf00;  // Text, padded with zeros
inline constexpr uint64_t kMessage = 0x1000;     // Text, padded with zeros

inline constexpr uint32_t kCounterNameWindowBytes = 0x100;
inline constexpr uint32_t kMessageWindowBytes = 0x1000;
/// The addresses to map to the control socket.
inline constexpr uint64_t kSpanBytes = 0x2000;

/// What kId holds: the bytes "WSIM".
inline constexpr uint32_t kIdValue = 0x4d495357;
/// What kVersion holds in a GPU that has all that this header names, and no more.
inline constexpr uint32_t kVersionValue = 3;
/// The most commands that may wait behind the one in progress.
inline constexpr uint32_t kQueueDepth = 256;
/// In kFaultBlock and kFaultThread, when no one thread is to blame.
inline constexpr uint32_t kNoThread = 0xffffffff;

/// Bits of kStatus. kDone and kFault are also those of kInterruptEnable and kInterruptPending.
enum StatusBit : uint32_t {
  kDone = 0x1,
  kFault = 0x2,
  kBusy = 0x4,
  /// A command that was reset may still have transactions outstanding.
  kDraining = 0x8,
};

/// Written to kDoorbell or kQueue. Both load the descriptor's PTX and initialise its variables.
enum Command : uint32_t {
  /// Runs the kernel that the descriptor names.
  kLaunch = 1,
  /// Puts the place of the variable that it names in kVariableAddress and kVariableBytes.
  kFindVariable = 2,
};

/// Read from kFaultKind.
enum FaultKind : uint32_t {
  kNoFault = 0,
  kBadDescriptor = 1,
  kBadPtx = 2,
  kUnsupported = 3,
  kOverLimit = 4,
  kBusError = 5,
  kIllegalAddress = 6,
  kMisalignedAddress = 7,
  kStackOverflow = 8,
  kAssertion = 9,
  kTrap = 10,
  kIllegalInstruction = 11,
  kDeadlock = 12,
  kCycleLimit = 13,
  kBadPolicy = 14,
  kRtlMismatch = 15,
};

/// Bits of Descriptor::flags.
enum Flag : uint32_t {
  /// Leaves the variables and the heap as an earlier command, or the host, left them.
  kKeepVariables = 0x1,
  /// The blocks may wait for each other, as after cudaLaunchCooperativeKernel.
  kCooperative = 0x2,
};

/// Some of the memory behind the memory socket.
struct Range {
  uint64_t address = 0;
  uint64_t bytes = 0;
};

/// For Texture::channel.
enum Channel : uint32_t {
  kSignedChannel = 0,
  kUnsignedChannel = 1,
  kFloatChannel = 2,
};

/// For Texture::edges.
enum Edge : uint32_t {
  kWrap = 0,
  kClamp = 1,
  kMirror = 2,
  kBorder = 3,
};

/// Bits of Texture::flags.
enum TextureFlag : uint32_t {
  kNormalizedCoordinates = 0x1,
  kNormalizedValues = 0x2,
  kLinearFilter = 0x4,
};

/// What cudaCreateTextureObject is told, for memory that is linear or pitched.
struct Texture {
  uint64_t address = 0;
  uint64_t pitch_bytes = 0;
  uint32_t width = 0;
  uint32_t height = 1;
  uint32_t channels = 1;
  uint32_t channel_bytes = 4;
  uint32_t channel = kFloatChannel;
  uint32_t flags = 0;
  std::array<uint32_t, 2> edges{kClamp, kClamp};
  std::array<uint32_t, 4> border{};
};
static_assert(sizeof(Texture) == 64);

/// A command's operands, in memory at the address in kDescriptor. Later versions add fields at the
/// end, and tell from `size` which of them a driver knows.
struct Descriptor {
  uint32_t size = sizeof(Descriptor);
  uint32_t flags = 0;
  Range ptx{};
  /// Of the kernel or variable. It may be empty if the PTX has one kernel.
  Range name{};
  /// Laid out as a struct of the kernel's parameters is.
  Range parameters{};
  /// Room for the PTX's .global and .const variables, at a multiple of 256.
  Range variables{};
  /// For malloc in the kernel, at a multiple of 16.
  Range heap{};
  /// Receives what the kernel prints.
  Range print{};
  std::array<uint32_t, 3> grid{1, 1, 1};
  std::array<uint32_t, 3> block{1, 1, 1};
  uint32_t dynamic_shared_bytes = 0;
  /// Of each thread, for recursion; 0 means 1024.
  uint32_t stack_bytes = 0;
  /// 0 means no limit.
  uint64_t max_cycles = 0;
  /// An array of Texture. The first is the texture object 1.
  Range textures{};
};
static_assert(sizeof(Descriptor) == 160);

}  // namespace warpsim::registers
