#include "hardware/protocol/direct_lines.h"

#include <algorithm>

namespace warpsim {

std::vector<DirectLines::Grant>::iterator DirectLines::first_reaching(uint64_t address) {
  return std::ranges::lower_bound(grants_, address, {}, &Grant::last);
}

[[gnu::noinline]] bool DirectLines::recall(const MemoryRequest& request) {
  auto grant = first_reaching(request.line);
  if (grant == grants_.end() || grant->first > request.line) {
    MemoryRequest query = request;
    tlm::tlm_dmi dmi;
    if (!socket_->get_direct_mem_ptr(query, dmi)) return false;
    grant =
        grants_.insert(grant, {dmi.get_start_address(), dmi.get_end_address(), dmi.get_dmi_ptr()});
  }
  recent_for(request) = *grant;
  return true;
}

void DirectLines::perform(MemoryRequest& request) {
  if (request.timing_only) return;
  if (uint8_t* line = find(request)) {
    warpsim::perform(request, line);
  } else if (request.kind != MemoryRequest::Kind::kTexture && !request.prefetch) {
    // Only those reach past an allocation, with a long line or a guess, and no load follows them.
    SC_REPORT_ERROR("warpsim", "memory must grant DMI to every address of the memory map");
  }
}

void DirectLines::invalidate(uint64_t first, uint64_t last) {
  recent_ = {};
  const auto from = first_reaching(first);
  grants_.erase(from, std::find_if(from, grants_.end(),
                                   [last](const Grant& grant) { return grant.first > last; }));
}

}  // namespace warpsim
