#pragma once

#include <warpsim/driver/handles.h>

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <vector>

#include "cudart/calls.h"

struct CUctx_st {
  unsigned long long id = 0;
  unsigned flags = 0;
  /// By cuCtxAttach or, for the primary context, by cuDevicePrimaryCtxRetain.
  unsigned references = 0;
};

namespace warpsim::cudart {

/// The driver's contexts. They share the device's addresses and streams, so one differs from
/// another only in the memory and modules that go when it does.
class Contexts {
 public:
  bool driver_started = false;
  CUctx_st primary{1};
  /// From when it is retained, or the runtime uses it, until it is reset.
  bool primary_active = false;
  bool runtime_holds_primary = false;

  /// It becomes current.
  CUctx_st& create(unsigned flags);
  /// Of one that create() made. It stays on the stacks of other threads.
  void remove(const CUctx_st& context);
  /// Whether no other context has anything on the device.
  [[nodiscard]] bool is_only(const CUctx_st& context) const;

  /// The calling thread's. The last is current.
  std::vector<CUctx_st*>& stack();
  // These two throw ApiError if there is none.
  CUctx_st& operator[](CUctx_st* handle);
  CUctx_st& current();
  /// The same as current(), but a thread without a context is given the primary one.
  CUctx_st& for_runtime();

 private:
  /// Those that were destroyed are kept, so that no handle comes twice.
  std::deque<CUctx_st> created_;
  std::set<const CUctx_st*> live_;
  /// By a number that, unlike a thread's id, is never given again.
  std::map<uint64_t, std::vector<CUctx_st*>> stacks_;
  uint64_t threads_ = 0;
};

}  // namespace warpsim::cudart
