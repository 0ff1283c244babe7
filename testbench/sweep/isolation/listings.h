#pragma once

#include <map>
#include <string>
#include <vector>

#include "sweep/isolation/layers.h"

namespace warpsim::sweep {

/// Lists folders as getdents64 does, with the names of both layers. A name keeps its position for
/// good, so that a folder can change while it is being read.
class Listings {
 public:
  explicit Listings(Layers& layers) : layers_(layers) {}

  /// The records from `position` on that fit the room. Moves the position past them.
  std::string read(const Place& folder, uint64_t& position, size_t room);

 private:
  Layers& layers_;
  /// By folder, every name that it has been seen to have.
  std::map<std::string, std::vector<std::string>> names_;
};

}  // namespace warpsim::sweep
