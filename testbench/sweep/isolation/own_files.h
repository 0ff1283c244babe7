#pragma once

#include <set>
#include <string>

#include "sweep/isolation/layers.h"

namespace warpsim::sweep {

/// Makes a run's changes in its own layer, and refuses those that the shared files would have
/// refused. Each call returns 0 or an errno.
class OwnFiles {
 public:
  explicit OwnFiles(Layers& layers) : layers_(layers) {}

  /// Readies the own layer for a new entry at the place.
  int make_room_for(const Place& place);
  /// Makes a shared folder's counterpart, and those above it.
  int mirror(const std::string& folder);
  /// Copies what is at the place to the own layer, unless it is there already.
  int take_over(const Place& place);
  /// The same for a file that is about to be emptied.
  int take_over_empty(const Place& place);
  int remove(const Place& place, bool as_folder);
  /// `flags` are those of renameat2.
  int rename(const Place& from, const Place& to, unsigned flags);

  /// Drops the mirrors that hold nothing, once the run is over.
  void prune() const;

 private:
  int check_folder_of(const Place& place);
  int check_replacing(const Place& from, const Place& to);
  int take_over_folder(const Place& folder);
  [[nodiscard]] std::string changed_path(const Place& place) const;

  Layers& layers_;
  std::set<std::string> mirrors_;
};

}  // namespace warpsim::sweep
