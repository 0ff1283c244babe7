#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sweep/isolation/held_files.h"
#include "sweep/isolation/listings.h"
#include "sweep/isolation/own_files.h"
#include "sweep/isolation/stopped_thread.h"
#include "sweep/isolation/system_calls.h"

namespace warpsim::sweep {

/// Steers the file calls of a run, so that it sees the shared files with its own changes, and
/// nobody else sees those.
class FileView {
 public:
  /// The first three are as for Layers.
  FileView(std::string own_root, std::vector<std::string> direct_folders, Inputs& inputs,
           HeldFiles& held);
  /// Leaves only what the run wrote under the own root.
  ~FileView() { own_.prune(); }
  FileView(const FileView&) = delete;
  FileView& operator=(const FileView&) = delete;

  void steer(const FileCall& call, StoppedThread& thread);
  /// For a process that has a new program, which may be the interpreter of the one that it named.
  void note_program_of(pid_t process);
  [[nodiscard]] bool must_start_over() const { return held_.must_start_over(); }

 private:
  /// One call, with its first path resolved.
  struct Request {
    const FileCall& call;
    StoppedThread& thread;
    uint64_t flags = 0;
    Place place{};
    /// It named no path, and means the file of its descriptor.
    bool by_descriptor = false;
  };

  /// Nothing if the arguments are such that the kernel will refuse them, or name no file.
  std::optional<Place> place_of(Request& request, FileCall::PathArguments arguments, bool follow);

  // Each returns 0, or the errno that the call is to fail with.
  int serve(const Request& request);
  int look(const Request& request, Aspect aspect);
  int open(const Request& request);
  int open_shared_file(const Request& request);
  int change(const Request& request);
  int make(const Request& request, const Place& place, int argument);
  int remove(const Request& request);
  int rename_or_link(Request request);
  int list(const Request& request);
  void tell_working_folder(StoppedThread& thread) const;

  HeldFiles& held_;
  Layers layers_;
  OwnFiles own_{layers_};
  Listings listings_{layers_};
};

}  // namespace warpsim::sweep
