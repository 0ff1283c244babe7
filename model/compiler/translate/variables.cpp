#include "compiler/translate/variables.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>

#include "isa/program.h"
#include "isa/soft_float.h"
#include "support/error.h"
#include "support/units.h"

namespace warpsim {
namespace {

/// What every Allocator gives unasked.
constexpr uint32_t kAllocatorAlignment = 256;

struct Placed {
  const ptx::Module* module;
  /// Null at module level.
  const ptx::Function* owner;
  const ptx::Variable* variable;
  uint8_t* data = nullptr;
};

std::vector<Placed> device_variables(const ptx::Image& image) {
  std::vector<Placed> all;
  for (const ptx::Symbol& symbol : image.symbols()) {
    if (symbol.variable != nullptr) {
      all.push_back({symbol.module, nullptr, symbol.variable});
      continue;
    }
    for (const ptx::Variable& inner : symbol.function->variables)
      all.push_back({symbol.module, symbol.function, &inner});
  }
  std::erase_if(all, [](const Placed& placed) {
    return placed.variable->space != ptx::StateSpace::kGlobal &&
           placed.variable->space != ptx::StateSpace::kConstant;
  });
  return all;
}

/// Returns the address, and sets `data`.
uint64_t allocate_aligned(const Allocator& allocate, uint64_t bytes, uint32_t alignment,
                          bool managed, uint8_t*& data) {
  const uint32_t slack = alignment - std::min(alignment, kAllocatorAlignment);
  const Region region = allocate(bytes + slack, managed);
  const uint64_t address =
      slack != 0 ? round_up<uint64_t>(region.address, alignment) : region.address;
  data = region.at(address);
  return address;
}

void place_constants(std::vector<Placed>& all, const Allocator& allocate, VariableLayout& layout) {
  std::vector<std::pair<Placed*, uint64_t>> offsets;
  uint32_t alignment = 1;
  for (Placed& placed : all) {
    const ptx::Variable& variable = *placed.variable;
    if (variable.space != ptx::StateSpace::kConstant) continue;
    alignment = std::max(alignment, variable.alignment);
    offsets.emplace_back(&placed, round_up<uint64_t>(layout.constant_bytes, variable.alignment));
    layout.constant_bytes = offsets.back().second + variable.bytes();
    if (layout.constant_bytes > kWindowBytes) {
      throw InputError(fmt::format("{}:{}: {} takes constant memory past {} bytes",
                                   placed.module->origin, variable.line, variable.name,
                                   kWindowBytes));
    }
  }
  uint8_t* bank = nullptr;
  if (layout.constant_bytes != 0)
    layout.constant_base =
        allocate_aligned(allocate, layout.constant_bytes, alignment, false, bank);
  for (const auto& [placed, offset] : offsets) {
    placed->data = bank + offset;
    layout.addresses.set(placed->variable, layout.constant_base + offset);
  }
}

/// Writes the initial values. One that cannot be worked out spoils its variable, and in turn those
/// that point to it.
class Initializer {
 public:
  Initializer(const ptx::Image& image, VariableLayout& layout) : image_(image), layout_(layout) {}

  void run(const std::vector<Placed>& all) {
    for (const Placed& placed : all) {
      if (placed.owner != nullptr)
        inner_[{placed.owner, placed.variable->scope, placed.variable->name}] = placed.variable;
      try {
        fill(placed);
      } catch (const UnsupportedError&) {
        spoilt_.emplace_back(placed.variable, std::current_exception());
      }
    }
    while (!spoilt_.empty()) {
      const auto [variable, flaw] = spoilt_.back();
      spoilt_.pop_back();
      if (!layout_.addresses.spoil(variable, flaw)) continue;
      for (const ptx::Variable* user : users_[variable]) spoilt_.emplace_back(user, flaw);
    }
  }

 private:
  void fill(const Placed& placed) {
    const ptx::Variable& variable = *placed.variable;
    if (variable.flaw) spoilt_.emplace_back(&variable, variable.flaw);
    // Only here does a number with a point suit an untyped word. It becomes a single.
    const Type type = type_named(variable.type).value_or(Type::kU64);
    const Type type_of_doubles = variable.type == "b32" ? Type::kF32 : type;
    uint8_t* element = placed.data;
    for (const auto& [kind, written] : variable.initializer) {
      const std::optional<uint64_t> bits = literal_bits(
          {kind, {}, written}, kind == ptx::Operand::Kind::kDouble ? type_of_doubles : type);
      const uint64_t value = bits ? *bits : address_of(placed, variable.references[written]);
      std::memcpy(element, &value, std::min<size_t>(variable.element_bytes, sizeof value));
      element += variable.element_bytes;
    }
  }

  /// Among those that the function has declared so far.
  [[nodiscard]] const ptx::Variable* find_inner(const Placed& user, std::string_view name) const {
    if (user.owner == nullptr) return nullptr;
    for (uint32_t scope = user.variable->scope;; scope = user.owner->scope_parents[scope]) {
      if (const auto found = inner_.find({user.owner, scope, name}); found != inner_.end())
        return found->second;
      if (scope == 0) return nullptr;
    }
  }

  uint64_t address_of(const Placed& user, const ptx::Operand& reference) {
    const ptx::Symbol* symbol = image_.resolve(*user.module, reference.name);
    const ptx::Variable* variable = find_inner(user, reference.name);
    if (variable == nullptr && symbol != nullptr) variable = symbol->variable;
    uint64_t address = reference.value;
    if (variable != nullptr && layout_.addresses.contains(variable)) {
      users_[variable].push_back(user.variable);
      address +=
          reference.generic ? layout_.addresses.at(variable) : layout_.in_own_space(*variable);
    } else if (variable == nullptr && symbol != nullptr) {
      address += function_address(*symbol);
    } else if (reference.name != "__cxa_pure_virtual") {
      // The tables of abstract classes point to that one, and a correct program never calls it.
      fail_missing(user, reference.name);
    }
    return reference.byte ? address >> (8 * *reference.byte) & 0xff : address;
  }

  [[noreturn]] void fail_missing(const Placed& user, const std::string& name) const {
    const std::string need =
        fmt::format("{}:{}: the initializer of {} needs '{}'", user.module->origin,
                    user.variable->line, user.variable->name, name);
    if (!user.module->embedded && image_.declaration(*user.module, name) == nullptr)
      throw InputError(need + ", which is not defined");
    throw UnsupportedError(need + ", which is not in the program's PTX");
  }

  const ptx::Image& image_;
  VariableLayout& layout_;
  std::map<std::tuple<const ptx::Function*, uint32_t, std::string_view>, const ptx::Variable*>
      inner_;
  std::unordered_map<const ptx::Variable*, std::vector<const ptx::Variable*>> users_;
  std::vector<std::pair<const ptx::Variable*, std::exception_ptr>> spoilt_;
};

}  // namespace

VariableLayout place_variables(const ptx::Image& image, const Allocator& allocate) {
  VariableLayout layout;
  std::vector<Placed> all = device_variables(image);
  for (Placed& placed : all) {
    const ptx::Variable& variable = *placed.variable;
    if (variable.space == ptx::StateSpace::kConstant) continue;
    layout.addresses.set(
        &variable, variable.flaw ? 0
                                 : allocate_aligned(allocate, variable.bytes(), variable.alignment,
                                                    variable.managed, placed.data));
  }
  place_constants(all, allocate, layout);
  Initializer(image, layout).run(all);
  return layout;
}

std::optional<uint64_t> literal_bits(const ptx::Operand& operand, Type type) {
  using Kind = ptx::Operand::Kind;
  if (operand.kind == Kind::kInteger) {
    if (type == Type::kPred) return operand.value != 0 ? 1 : 0;
    const auto value = static_cast<int64_t>(operand.value);
    if (type == Type::kF32) return std::bit_cast<uint32_t>(static_cast<float>(value));
    return type == Type::kF64 ? std::bit_cast<uint64_t>(static_cast<double>(value)) : operand.value;
  }
  if (operand.kind != Kind::kSingle && operand.kind != Kind::kDouble) return std::nullopt;
  const Type written = operand.kind == Kind::kSingle ? Type::kF32 : Type::kF64;
  // ptxas does not widen a single that stands for a double: its bits become the low word.
  if (!is_float(type) || bits_of(type) >= bits_of(written)) return operand.value;
  if (type == Type::kF32)
    return std::bit_cast<uint32_t>(static_cast<float>(std::bit_cast<double>(operand.value)));
  return encode(format_of(type), decode(format_of(written), operand.value), Rounding::kNearestEven,
                false);
}

}  // namespace warpsim
