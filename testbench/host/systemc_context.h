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
  /// Makes the present kernel, which may be a program's own, the present one again at its end.
  class Kept {
   public:
    Kept();
    /// And enters another meanwhile.
    explicit Kept(const SystemcContext& visited) : Kept() { visited.enter(); }
    ~Kept();
    Kept(const Kept&) = delete;
    Kept& operator=(const Kept&) = delete;

   private:
    sc_core::sc_simcontext* present_;
    sc_core::sc_simcontext* default_;
  };

  /// Whether the program is a SystemC model itself, and whether one of its processes is running.
  static bool program_has_sc_main();
  static bool in_programs_process();

  SystemcContext();
  ~SystemcContext();
  SystemcContext(const SystemcContext&) = delete;
  SystemcContext& operator=(const SystemcContext&) = delete;

  /// Makes it the kernel that SystemC's free functions act on, as it is once constructed.
  void enter() const;
  /// Ends elaboration, so that sockets can be called before time first moves.
  void elaborate() const;
  /// Gives the modules their end_of_simulation().
  void end() const;

 private:
  std::unique_ptr<sc_core::sc_simcontext> context_;
};

}  // namespace warpsim
