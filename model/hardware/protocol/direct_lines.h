#pragma once

#include <array>
#include <vector>

#include "hardware/protocol/memory_request.h"
#include "hardware/protocol/sockets.h"

namespace warpsim {

/// Device memory, as far as the target of a socket has granted DMI to it.
class DirectLines {
 public:
  explicit DirectLines(InitiatorSocket<MemoryRequest>& socket) : socket_(socket) {}

  /// The host memory of the request's line, or null if there is none.
  uint8_t* find(const MemoryRequest& request) {
    const Grant& grant = recent_for(request);
    if ((request.line < grant.first || request.line >= grant.last) && !recall(request))
      return nullptr;
    return grant.memory + (request.line - grant.first);
  }
  /// Moves the request's data, unless it is timing only.
  void perform(MemoryRequest& request);
  void invalidate(uint64_t first, uint64_t last);

 private:
  struct Grant {
    uint64_t first = 0;
    uint64_t last = 0;
    uint8_t* memory = nullptr;
  };

  Grant& recent_for(const MemoryRequest& request) {
    constexpr uint32_t kStretchBits = 18;
    return recent_[(request.line >> kStretchBits) % recent_.size()];
  }
  /// Makes the request's grant a recent one. False if there is none.
  bool recall(const MemoryRequest& request);
  std::vector<Grant>::iterator first_reaching(uint64_t address);

  InitiatorSocket<MemoryRequest>& socket_;
  std::array<Grant, 32> recent_{};
  /// In order of address. None overlap.
  std::vector<Grant> grants_;
};

}  // namespace warpsim
