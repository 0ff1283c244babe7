#include "loader/module_image.h"

#include <ar.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <cstring>

#include "loader/fat_container.h"
#include "support/encoding.h"
#include "support/error.h"

namespace warpsim {
namespace {

/// Programs keep linked images in their caches, so the format has a number.
constexpr std::string_view kLinkMark = "\n// warpsim linked image, format 1: the next file\n";
/// Of what nvcc's start-up code registers, which points to a container.
constexpr uint32_t kWrapperMagic = 0x466243b1;

/// It reads no further than the first byte that differs, since a text may be short.
bool starts_with_magic(const char* start, uint32_t magic) {
  return std::strncmp(start, reinterpret_cast<const char*>(&magic), sizeof magic) == 0;
}

template <class T>
T value_at(const char* place) {
  return fat::read_header<T>({place, sizeof(T)});
}

uint64_t bytes_of_elf(const char* start) {
  const auto header = value_at<Elf64_Ehdr>(start);
  uint64_t bytes = header.e_shoff + header.e_shnum * sizeof(Elf64_Shdr);
  for (size_t i = 0; i < header.e_shnum; ++i) {
    const auto section = value_at<Elf64_Shdr>(start + header.e_shoff + i * sizeof(Elf64_Shdr));
    if (section.sh_type == SHT_PROGBITS || section.sh_type == SHT_STRTAB ||
        section.sh_type == SHT_SYMTAB)
      bytes = std::max(bytes, section.sh_offset + section.sh_size);
  }
  return bytes;
}

void add_texts(std::string_view image, ModuleCode& code) {
  std::string_view rest = without_byte_order_mark(image.substr(0, image.find('\0')));
  for (size_t end = 0; end != std::string_view::npos;
       rest.remove_prefix(std::min(end + kLinkMark.size(), rest.size()))) {
    end = rest.find(kLinkMark);
    code.texts.emplace_back(rest.substr(0, end));
  }
}

void add_cubin(const std::string& cubin, ModuleCode& code) {
  for (std::string& text : read_cubin_ptx(cubin)) code.texts.push_back(std::move(text));
  code.registers = read_cubin_registers(cubin);
}

void add_container(std::string_view container, CodeChoice choice, ModuleCode& code) {
  const ContainedCode contained = code_in_container(container, choice);
  if (contained.ptx) {
    add_texts(*contained.ptx, code);
    if (contained.cubin) code.registers = read_cubin_registers(*contained.cubin);
  } else if (contained.cubin) {
    add_cubin(*contained.cubin, code);
  }
}

void add_elf(std::string_view image, CodeChoice choice, ModuleCode& code) {
  if (fat::read_header<Elf64_Ehdr>(image).e_machine == EM_CUDA)
    return add_cubin(std::string(image), code);
  const std::vector<char> section =
      ElfFile(std::string(image), fmt::format("{} is damaged", code.origin))
          .section("__nv_relfatbin");
  if (!section.empty()) add_container({section.data(), section.size()}, choice, code);
}

void add_archive(std::string_view members, CodeChoice choice, ModuleCode& code) {
  while (members.size() > 1) {
    const auto header = fat::read_header<ar_hdr>(members);
    members.remove_prefix(sizeof header);
    const size_t bytes =
        std::strtoull(std::string(header.ar_size, sizeof header.ar_size).c_str(), nullptr, 10);
    if (bytes > members.size()) fat::refuse_damaged();
    if (members.starts_with(ELFMAG)) add_elf(members.substr(0, bytes), choice, code);
    members.remove_prefix(std::min(bytes + bytes % 2, members.size()));
  }
}

}  // namespace

std::string_view image_at(const void* start) {
  const auto* bytes = static_cast<const char*>(start);
  if (starts_with_magic(bytes, kWrapperMagic)) return image_at(value_at<const void*>(bytes + 8));
  if (starts_with_magic(bytes, fat::kContainerMagic)) return {bytes, fat::container_bytes(bytes)};
  if (std::strncmp(bytes, ELFMAG, SELFMAG) == 0) return {bytes, bytes_of_elf(bytes)};
  return bytes;
}

ModuleCode read_module(std::string_view image, const std::string& origin, CodeChoice choice) {
  ModuleCode code{origin};
  if (image.starts_with(ARMAG)) {
    add_archive(image.substr(SARMAG), choice, code);
  } else if (image.starts_with(ELFMAG)) {
    add_elf(image, choice, code);
  } else if (image.size() >= sizeof(uint32_t) && fat::is_container(image)) {
    add_container(image, choice, code);
  } else {
    refuse_utf16(image, origin);
    add_texts(image, code);
  }
  return code;
}

std::string linked_image(const std::vector<std::string>& texts) {
  return fmt::format("{}", fmt::join(texts, kLinkMark));
}

void limit_registers(std::string& ptx, uint32_t count) {
  for (size_t entry = 0; (entry = ptx.find(".entry ", entry)) != std::string::npos; ++entry) {
    const size_t end = ptx.find_first_of("{;", entry);
    if (end != std::string::npos && ptx[end] == '{' &&
        ptx.substr(entry, end - entry).find(".max") == std::string::npos) {
      ptx.insert(end, fmt::format(".maxnreg {}\n", count));
    }
  }
}

}  // namespace warpsim
