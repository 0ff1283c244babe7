#pragma once

#include <map>
#include <string>
#include <string_view>

// clang lacks some of CUDA's attributes, so host_defines.h writes them as annotations:
// __cluster_dims__, __maxnreg__ and, in clang 19, __grid_constant__.
namespace warpsim {

/// Whether this PTX came from code that has any, and so lacks what they say.
bool has_annotations(std::string_view ptx);

class Annotations {
 public:
  /// Takes them out of a file's device code, which is unoptimised LLVM IR.
  explicit Annotations(const std::string& code);

  /// The IR without them, and with its grid constants marked as LLVM marks them.
  [[nodiscard]] const std::string& code() const { return code_; }
  /// The PTX that code() has become, with the directives that they stand for.
  [[nodiscard]] std::string with_directives(std::string ptx) const;

 private:
  std::string code_;
  /// By kernel.
  std::map<std::string, std::string> directives_;
};

}  // namespace warpsim
