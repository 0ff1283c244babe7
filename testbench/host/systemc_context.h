#pragma once

#include <memory>

namespace sc_core {
class sc_simcontext;
}

namespace warpsim {

/// A SystemC kernel of its own, so that one process can elaborate a model more than once. Destroy
/// the modules first. This reaches outside the standard, which is why it is kept to one file.
class SystemcContext {
 public:
  SystemcContext();
  ~SystemcContext();
  SystemcContext(const SystemcContext&) = delete;
  SystemcContext& operator=(const SystemcContext&) = delete;

  /// Makes it the kernel that SystemC's free functions act on, as it is once constructed.
  void enter() const;
  /// Ends elaboration, so that sockets can be called before time first moves.
  void elaborate() const;

 private:
  std::unique_ptr<sc_core::sc_simcontext> context_;
};

}  // namespace warpsim
