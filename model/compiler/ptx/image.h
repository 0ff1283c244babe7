#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/ptx/syntax.h"

namespace warpsim::ptx {

/// A definition at module level: a function with a body, or a variable.
struct Symbol {
  const Module* module = nullptr;
  const Function* function = nullptr;
  const Variable* variable = nullptr;
  /// Position among the image's symbols.
  size_t index = 0;
};

/// Modules linked together. One program's separately compiled files make one image.
class Image {
 public:
  explicit Image(std::vector<Module> modules);
  Image(const Image&) = delete;
  Image& operator=(const Image&) = delete;

  /// What a name means inside `from`, or null if nothing defines it.
  [[nodiscard]] const Symbol* resolve(const Module& from, std::string_view name) const;
  /// A definition in any module, as the host names it. Null if there is none.
  [[nodiscard]] const Symbol* find(std::string_view name) const;
  /// The prototype or external declaration that `from` has for a name, or null. It has no index.
  [[nodiscard]] const Symbol* declaration(const Module& from, std::string_view name) const;
  [[nodiscard]] const std::vector<Module>& modules() const { return modules_; }
  [[nodiscard]] const std::vector<Symbol>& symbols() const { return symbols_; }
  /// The functions whose address some instruction or initializer takes.
  [[nodiscard]] const std::vector<const Symbol*>& address_taken() const { return address_taken_; }

 private:
  using Names = std::unordered_map<std::string_view, size_t>;

  /// What the names of one module mean.
  struct Scope {
    Names own;
    std::unordered_map<std::string_view, Symbol> declarations;
  };

  void define_all();
  void define(Symbol symbol, Linkage linkage);
  void define_leftover_externals();
  void define_aliases(const Module& module);
  void find_addresses_taken();

  std::vector<Module> modules_;
  std::vector<Symbol> symbols_;
  Names visible_;
  std::unordered_map<const Module*, Scope> scopes_;
  std::vector<const Symbol*> address_taken_;
};

}  // namespace warpsim::ptx
