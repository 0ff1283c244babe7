#include "rtl/cosim/vector_folder.h"

#include <fmt/format.h>

#include <cstring>
#include <fstream>
#include <vector>

#include "isa/disassembly.h"
#include "support/error.h"
#include "support/messages.h"
#include "support/output_files.h"

namespace warpsim::rtl {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kVectorsHeader = "# warpsim vectors 1";

bool is_named_as_vectors(const std::string& name) {
  const size_t dot = name.find_first_not_of("0123456789", 2);
  return name.starts_with("sm") && dot != 2 && dot != std::string::npos &&
         name.substr(dot) == ".vec";
}

std::vector<fs::path> vector_files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder, absent)) {
    if (!is_named_as_vectors(entry.path().filename())) continue;
    std::string first_line;
    if (entry.is_regular_file()) std::getline(std::ifstream(entry.path()), first_line);
    // A full disk may have cut it short.
    if (!entry.is_regular_file() || !kVectorsHeader.starts_with(first_line)) {
      throw InputError(fmt::format("{} is not from --rtl-vectors, and will not be written over",
                                   entry.path().string()));
    }
    files.push_back(entry);
  }
  return files;
}

}  // namespace

void VectorFolder::check(const fs::path& folder) {
  fs::path first_missing = folder / "sm0.vec";
  std::error_code ignored;
  while (!fs::exists(first_missing.parent_path(), ignored))
    first_missing = first_missing.parent_path();
  vector_files_in(folder);
  check_writable(first_missing);
}

void VectorFolder::clear(const fs::path& folder) {
  make_folder(folder);
  for (const fs::path& file : vector_files_in(folder)) {
    std::error_code error;
    fs::remove(file, error);
    if (error)
      throw InputError(fmt::format("cannot remove {}: {}", file.string(), error.message()));
  }
}

bool VectorFolder::has_vectors(const fs::path& folder) { return !vector_files_in(folder).empty(); }

void VectorFolder::add(const Execution& execution) {
  const Instruction& instruction = *execution.instruction;
  if (instruction.routine == nullptr || execution.lanes == 0) return;
  const std::optional<LaneOperation> operation = decode(instruction.operation);
  if (!operation) return;
  reference_.start(instruction, *operation, execution.operands, execution.lanes);

  std::string& lines = lines_by_sm_[execution.warp.sm];
  const auto out = std::back_inserter(lines);
  fmt::format_to(out, "# cycle {}, warp {}, pc {}: {}\n", execution.cycle, execution.warp.slot,
                 execution.pc, disassemble(*execution.warp.launch->program, execution.pc));
  const uint32_t checks = (operation->result_words > 1 ? 1U : 0U) | (operation->has_flag ? 2U : 0U);
  for (const uint32_t thread : Bits(execution.lanes)) {
    LaneInputs in;
    reference_.drive(thread, in);
    const auto [result, flag] = reference_.expected(thread);
    fmt::format_to(out, "{:x} {:x} {:x} {:x} {:x} {:d} {}\n", in.control, in.a, in.b, in.c, result,
                   flag, checks);
  }
  constexpr size_t kMostHeldBytes = size_t{1} << 16;
  if (lines.size() >= kMostHeldBytes) append(execution.warp.sm, lines);
}

void VectorFolder::flush() {
  for (auto& [sm, lines] : lines_by_sm_) append(sm, lines);
}

/// The file is opened each time, since a chip may have more SMs than a process has descriptors.
void VectorFolder::append(uint32_t sm, std::string& lines) {
  if (!lines.empty() && !failed_) {
    const fs::path path = folder_ / fmt::format("sm{}.vec", sm);
    std::ofstream file(path, std::ios::app | std::ios::ate);
    if (file.tellp() == 0) lines.insert(0, fmt::format("{}\n", kVectorsHeader));
    failed_ = !(file << lines << std::flush);
    if (failed_)
      report("error", fmt::format("cannot write {}: {}", path.string(), std::strerror(errno)));
  }
  lines.clear();
}

}  // namespace warpsim::rtl
