#pragma once

#include <cstddef>
#include <cstdint>

// How another library's function is made to lead into one of warpsim's.
namespace warpsim {

/// Functions are aligned to 16 bytes, so even the shortest has room.
inline constexpr size_t kBranchBytes = 13;
/// The last byte of `jmp r11`, and of `call r11`.
enum class Branch : uint8_t { kJump = 0xe3, kCall = 0xd3 };

void write_branch(uintptr_t from, const void* to, Branch branch = Branch::kJump);

/// Ours of that name, which lies beside this library. Null if there is none.
void* own_library(const char* name);

}  // namespace warpsim
