#pragma once

#include <array>
#include <memory>
#include <vector>

#include "isa/program.h"

namespace warpsim {

/// Lets lanes on different paths of a warp meet in one shuffle, vote or __syncwarp.
///
/// Early lanes leave their values and wait. When all members of a group are there, each runs its
/// own instruction again, on a copy of what all of them left.
class Rendezvous {
 public:
  void clear();

  /// If the collective can run now, readies `operands` for it. Otherwise takes the lanes' values
  /// and returns false.
  bool try_run(const Instruction& instruction, Operands& operands, LaneMask lanes, LaneMask live);

  /// The same for an instruction that needs all live lanes, and takes no values from here.
  bool try_gather(LaneMask lanes, LaneMask live);
  /// Returns the waiting lanes whose groups have become complete. They are to run again.
  LaneMask complete(LaneMask live);

  /// The lanes that someone is waiting for.
  [[nodiscard]] LaneMask awaited(LaneMask live) const;

 private:
  struct Meeting {
    /// Lanes that have yet to take their result.
    LaneMask pending = 0;
    LaneMask peers = 0;
    std::array<Row, 2> values{};
  };

  struct Left {
    Row members{};
    std::array<Row, 2> values{};
  };

  Meeting* attend(LaneMask lanes);
  void wait(LaneMask lanes);

  LaneMask waiting_ = 0;
  /// Made when lanes first have to wait.
  std::unique_ptr<Left> left_;
  std::vector<Meeting> meetings_;
};

}  // namespace warpsim
