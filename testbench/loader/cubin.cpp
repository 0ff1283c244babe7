#include "loader/cubin.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <string_view>

#include "loader/elf_file.h"
#include "support/error.h"

namespace warpsim {
namespace {

constexpr const char* kDamagedCubin =
    "the program's machine code for this chip is damaged; --set compiler.cubin_registers=false "
    "leaves it unread";

/// The section .nv.info is a run of these. One of the sized format is followed by `value` bytes.
struct InfoRecord {
  static constexpr uint8_t kSizedFormat = 4;
  static constexpr uint8_t kRegisterCount = 0x2f;

  uint8_t format;
  uint8_t attribute;
  uint16_t value;
};

struct FunctionCount {
  uint32_t symbol;
  uint32_t count;
};

/// The section .note.nv.cuinfo.
struct OriginNote {
  Elf64_Nhdr header;
  std::array<char, 12> owner;
  uint16_t version;
  uint16_t ptx_architecture;
};

/// Cubins of this ABI, which is CUDA 12's, have no such note but a byte of their header's flags.
constexpr uint8_t kFlagsAbi = 7;

std::string_view take_bytes(std::string_view& rest, size_t bytes) {
  if (rest.size() < bytes) throw InputError(kDamagedCubin);
  const std::string_view taken = rest.substr(0, bytes);
  rest.remove_prefix(bytes);
  return taken;
}

template <class T>
T take(std::string_view& rest) {
  T value;
  std::memcpy(&value, take_bytes(rest, sizeof value).data(), sizeof value);
  return value;
}

}  // namespace

CubinRegisters read_cubin_registers(const std::string& cubin) {
  ElfFile elf(cubin, kDamagedCubin);
  const std::vector<std::string> symbols = elf.symbol_names();
  const std::vector<char> info = elf.section(".nv.info");
  std::map<uint32_t, uint32_t> by_symbol;
  for (std::string_view rest(info.data(), info.size()); !rest.empty();) {
    const auto record = take<InfoRecord>(rest);
    if (record.format != InfoRecord::kSizedFormat) continue;
    std::string_view payload = take_bytes(rest, record.value);
    if (record.attribute != InfoRecord::kRegisterCount) continue;
    const auto function = take<FunctionCount>(payload);
    if (function.symbol >= symbols.size()) throw InputError(kDamagedCubin);
    by_symbol[function.symbol] = function.count;
  }
  CubinRegisters counts;
  for (const auto& [symbol, count] : by_symbol) counts[symbols[symbol]] = count;
  return counts;
}

std::vector<std::string> read_cubin_ptx(const std::string& cubin) {
  ElfFile elf(cubin, "the cubin is damaged");
  std::vector<std::string> texts;
  for (const std::string& name : elf.section_names()) {
    if (!name.starts_with(".nv_debug_ptx_txt")) continue;
    const std::vector<char> lines = elf.section(name);
    std::ranges::replace(texts.emplace_back(lines.begin(), lines.end()), '\0', '\n');
  }
  return texts;
}

std::optional<uint32_t> read_cubin_source(const std::string& cubin) {
  try {
    std::string_view rest = cubin;
    const auto header = take<Elf64_Ehdr>(rest);
    if (header.e_ident[EI_ABIVERSION] == kFlagsAbi) return header.e_flags >> 16 & 0xffU;
    const std::vector<char> note = ElfFile(cubin, kDamagedCubin).section(".note.nv.cuinfo");
    rest = {note.data(), note.size()};
    return take<OriginNote>(rest).ptx_architecture;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace warpsim
