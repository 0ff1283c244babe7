#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstring>

#include "loader/loaded_object.h"

namespace warpsim {

/// Writes into a loaded object, whose page then has `access`. Nothing happens if the system forbids
/// it.
template <class Value>
void patch(uintptr_t address, const Value& value, int access) {
  const uintptr_t offset = address % static_cast<uintptr_t>(sysconf(_SC_PAGESIZE));
  void* page = loaded_at<void>(address - offset);
  if (mprotect(page, offset + sizeof value, PROT_READ | PROT_WRITE) != 0) return;
  std::memcpy(loaded_at<void>(address), &value, sizeof value);
  mprotect(page, offset + sizeof value, access);
}

}  // namespace warpsim
