#include "compiler/ptx/image.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "support/error.h"

namespace warpsim::ptx {
namespace {

const std::string& name_of(const Symbol& symbol) {
  return symbol.function != nullptr ? symbol.function->name : symbol.variable->name;
}

Linkage linkage_of(const Symbol& symbol) {
  return symbol.function != nullptr ? symbol.function->linkage : symbol.variable->linkage;
}

/// An external shared array of unknown size is the launch's dynamic shared memory.
bool is_dynamic_shared(const Variable* variable) {
  return variable != nullptr && variable->space == StateSpace::kShared && variable->elements == 0;
}

bool is_definition(const Symbol& symbol) {
  if (symbol.function != nullptr) return symbol.function->has_body;
  return symbol.variable->linkage != Linkage::kExternal || is_dynamic_shared(symbol.variable);
}

/// Among definitions of one name, a weak one yields to a strong one, and to a larger weak one.
bool overrides(const Symbol& later, const Symbol& earlier) {
  if (linkage_of(earlier) != Linkage::kWeak) return false;
  if (linkage_of(later) != Linkage::kWeak) return true;
  return later.variable != nullptr && earlier.variable != nullptr &&
         later.variable->bytes() > earlier.variable->bytes();
}

}  // namespace

Image::Image(std::vector<Module> modules) : modules_(std::move(modules)) {
  define_all();
  define_leftover_externals();
  for (const Module& module : modules_) define_aliases(module);
  find_addresses_taken();
}

void Image::define_all() {
  for (const Module& module : modules_) {
    Scope& scope = scopes_[&module];
    const auto add = [&](const Symbol& symbol) {
      if (!is_definition(symbol)) {
        scope.declarations.emplace(name_of(symbol), symbol);
      } else if (!is_dynamic_shared(symbol.variable)) {
        define(symbol, linkage_of(symbol));
      } else if (!scope.own.contains(name_of(symbol))) {
        define(symbol, Linkage::kInternal);
      }
    };
    for (const Function& function : module.functions) add({&module, &function});
    for (const Variable& variable : module.variables) add({&module, nullptr, &variable});
  }
}

void Image::define(Symbol symbol, Linkage linkage) {
  const std::string& name = name_of(symbol);
  symbol.index = symbols_.size();
  if (linkage != Linkage::kInternal) {
    const auto [entry, first] = visible_.emplace(name, symbol.index);
    if (!first && overrides(symbol, symbols_[entry->second])) {
      symbol.index = entry->second;
      symbols_[symbol.index] = symbol;
    }
    if (!first && linkage == Linkage::kWeak) return;
  }
  // A module sees its own definition, but all share one of a weak name.
  if (linkage != Linkage::kWeak && !scopes_[symbol.module].own.emplace(name, symbol.index).second) {
    const uint32_t line =
        symbol.function != nullptr ? symbol.function->line : symbol.variable->line;
    throw InputError(fmt::format("{}:{}: {} is defined twice", symbol.module->origin, line, name));
  }
  if (symbol.index == symbols_.size()) symbols_.push_back(symbol);
}

/// ptxas gives room to an external variable that nothing defines. In a program, though, its
/// definition may be in machine code that warpsim cannot see.
void Image::define_leftover_externals() {
  for (const Module& module : modules_) {
    for (const Variable& variable : module.variables) {
      const bool gets_room = !module.embedded || variable.space == StateSpace::kShared;
      if (variable.linkage == Linkage::kExternal && variable.elements != 0 &&
          (gets_room || variable.flaw) && resolve(module, variable.name) == nullptr) {
        define({&module, nullptr, &variable}, Linkage::kVisible);
      }
    }
  }
}

void Image::define_aliases(const Module& module) {
  for (const Alias& alias : module.aliases) {
    const Symbol* target = resolve(module, alias.target);
    if (target == nullptr || target->function == nullptr) {
      throw InputError(fmt::format("{}:{}: the alias {} needs the function {}, which has no body",
                                   module.origin, alias.line, alias.name, alias.target));
    }
    scopes_[&module].own.emplace(alias.name, target->index);
    const Symbol* prototype = declaration(module, alias.name);
    if (prototype != nullptr && linkage_of(*prototype) != Linkage::kInternal)
      visible_.emplace(alias.name, target->index);
  }
}

const Symbol* Image::resolve(const Module& from, std::string_view name) const {
  for (const Names* names : {&scopes_.at(&from).own, &visible_}) {
    if (const auto entry = names->find(name); entry != names->end())
      return &symbols_[entry->second];
  }
  return nullptr;
}

const Symbol* Image::declaration(const Module& from, std::string_view name) const {
  const auto& declarations = scopes_.at(&from).declarations;
  const auto entry = declarations.find(name);
  return entry != declarations.end() ? &entry->second : nullptr;
}

const Symbol* Image::find(std::string_view name) const {
  for (const Module& module : modules_) {
    if (const Symbol* symbol = resolve(module, name)) return symbol;
  }
  return nullptr;
}

void Image::find_addresses_taken() {
  const auto is_callable = [](const Symbol& symbol) {
    return symbol.function != nullptr && !symbol.function->is_kernel;
  };
  if (std::none_of(symbols_.begin(), symbols_.end(), is_callable)) return;
  std::vector<bool> taken(symbols_.size());
  for (const Symbol& user : symbols_) {
    const auto mark = [&](const std::vector<Operand>& operands) {
      for (const Operand& operand : operands) {
        const Symbol* symbol = resolve(*user.module, operand.name);
        if (symbol != nullptr) taken[symbol->index] = true;
      }
    };
    if (user.variable != nullptr) {
      mark(user.variable->references);
      continue;
    }
    for (const Variable& inner : user.function->variables) mark(inner.references);
    for (const Instruction& instruction : user.function->instructions) {
      if (instruction.opcode != "call") mark(instruction.operands);
    }
  }
  for (const Symbol& symbol : symbols_) {
    if (taken[symbol.index] && is_callable(symbol)) address_taken_.push_back(&symbol);
  }
}

}  // namespace warpsim::ptx
