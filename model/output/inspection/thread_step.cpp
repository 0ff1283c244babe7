#include "output/inspection/thread_step.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <bit>
#include <cmath>

#include "execution/memory_access.h"
#include "execution/operands.h"
#include "isa/disassembly.h"

namespace warpsim {
namespace {

/// A word that is only moved has no type, and is shown as whatever it looks like.
std::string word_text(uint32_t word, Type type, bool is_typed) {
  const auto single = std::bit_cast<float>(word);
  if (is_typed && type == Type::kF32) return fmt::format("{}", single);
  if (is_typed && is_float(type)) return fmt::format("{:#x}", word);
  const bool is_small = word + 0x100000 < 0x200000;
  if (is_small || (is_typed && is_signed(type)))
    return fmt::format("{}", static_cast<int32_t>(word));
  const bool looks_real = !is_typed && std::abs(single) > 1e-12F && std::abs(single) < 1e12F;
  return looks_real ? fmt::format("{:#x} ({})", word, single) : fmt::format("{:#x}", word);
}

std::string pair_text(uint64_t bits, Type type) {
  if (type == Type::kF64) return fmt::format("{}", std::bit_cast<double>(bits));
  return bits + 0x100000 < 0x200000 ? fmt::format("{}", static_cast<int64_t>(bits))
                                    : fmt::format("{:#x}", bits);
}

/// Of one step.
class ValueList {
 public:
  ValueList(const Program& program, const ThreadStep& step)
      : program_(program),
        step_(step),
        instruction_(program.code[step.pc]),
        operation_(instruction_.operation),
        is_typed_(operation_.opcode == Opcode::kAtomic ||
                  (operation_.opcode < Opcode::kPointer && operation_.opcode != Opcode::kMove &&
                   operation_.opcode != Opcode::kSelect)) {}

  [[nodiscard]] std::string text() const {
    if (!step_.runs) return "not taken";
    std::vector<std::string> parts;
    if (step_.has_ended) list_results(parts);
    if (has_address(operation_.opcode)) parts.push_back("at " + address());
    const size_t first_source = parts.size();
    list_sources(parts);
    if (first_source != parts.size() && first_source != 0) parts[first_source].insert(0, "from ");
    return fmt::format("{}", fmt::join(parts, " "));
  }

 private:
  void list_results(std::vector<std::string>& parts) const {
    const bool compares =
        operation_.opcode >= Opcode::kTestClass && operation_.opcode <= Opcode::kCompareOr;
    const bool widens =
        operation_.opcode == Opcode::kMultiplyWide || operation_.opcode == Opcode::kMultiplyAddWide;
    const size_t count = std::min<size_t>(instruction_.destination_count, kMaxDestinations);
    if (count == 2 && is_typed_ && (words_of(operation_.type) == 2 || widens)) {
      return parts.push_back(
          fmt::format("{}:{}={}", name(instruction_.destination_slots[0]),
                      name(instruction_.destination_slots[1]),
                      pair_text(join_words(step_.results[0], step_.results[1]), operation_.type)));
    }
    for (size_t i = 0; i < count; ++i) {
      if (instruction_.destination_slots[i] == program_.sink_row()) continue;
      parts.push_back(fmt::format(
          "{}={}", name(instruction_.destination_slots[i]),
          word_text(step_.results[i], compares ? Type::kU32 : operation_.type, is_typed_)));
    }
  }

  void list_sources(std::vector<std::string>& parts) const {
    const size_t count = std::min<size_t>(instruction_.source_count, kMaxSources);
    for (size_t slot = has_address(operation_.opcode) ? kFirstDataSource : 0; slot < count;
         ++slot) {
      const Operand source = instruction_.source_slots[slot];
      const bool is_pair = is_typed_ && slot + 1 < count && is_high_source(instruction_, slot + 1);
      const std::string value =
          is_pair ? pair_text(join_words(step_.sources[slot], step_.sources[slot + 1]),
                              operation_.source_type)
                  : word_text(step_.sources[slot], operation_.source_type, is_typed_);
      const std::string named = source_name(program_, step_.pc, slot);
      if (is_pair) ++slot;
      if (source.uniform && program_.uniforms[source.index].kind == Uniform::Kind::kLiteral)
        continue;
      parts.push_back(
          is_pair ? fmt::format("{}:{}={}", named, source_name(program_, step_.pc, slot), value)
                  : fmt::format("{}={}", named, value));
    }
  }

  [[nodiscard]] std::string address() const {
    const MemoryAccess& access = instruction_.access;
    const uint64_t whole = join_words(step_.sources[0], step_.sources[1]) +
                           static_cast<uint64_t>(int64_t{access.offset});
    const auto [space, within] =
        access.space == Space::kGeneric
            ? split_generic(whole)
            : std::pair(access.space, access.space == Space::kGlobal ? whole : low_word(whole));
    return fmt::format("{} {:#x}", space_name(space), within);
  }

  [[nodiscard]] std::string name(uint32_t row) const { return register_name(program_, row); }

  const Program& program_;
  const ThreadStep& step_;
  const Instruction& instruction_;
  const Operation& operation_;
  bool is_typed_;
};

}  // namespace

ThreadStep::ThreadStep(const WarpStep& step, uint32_t lane)
    : pc(step.pc()), runs((step.lanes & lane_bit(lane)) != 0) {
  for (size_t slot = 0; slot < std::min<size_t>(step.instruction.source_count, kMaxSources); ++slot)
    sources[slot] = (*step.operands.sources[slot])[lane];
}

void ThreadStep::take_results(const WarpStep& step, uint32_t lane) {
  has_ended = true;
  for (size_t slot = 0;
       slot < std::min<size_t>(step.instruction.destination_count, kMaxDestinations); ++slot)
    results[slot] = (*step.operands.destinations[slot])[lane];
}

LaneMask stepping_lanes(const WarpStep& step) {
  return step.instruction.guard == Guard::kAlways ? step.lanes : step.active;
}

std::string StepPrinter::text_of(const ThreadStep& step) {
  std::string text;
  const std::string& origin = program_.origins[program_.code[step.pc].origin];
  if (origin_ != origin) {
    const std::string line = sources_.text_at(origin_ = origin);
    text = fmt::format("{}{}{}\n", origin, line.empty() ? "" : ": ", line);
  }
  const std::string values = ValueList(program_, step).text();
  return text + fmt::format("  pc={} | {}{}{}\n", step.pc, disassemble(program_, step.pc),
                            values.empty() ? "" : " | ", values);
}

}  // namespace warpsim
