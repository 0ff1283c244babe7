#include "cudart/contexts.h"

namespace warpsim::cudart {

CUctx_st& Contexts::create(unsigned flags) {
  CUctx_st& context = created_.emplace_back(CUctx_st{created_.size() + 2, flags, 1});
  live_.insert(&context);
  stack().push_back(&context);
  return context;
}

void Contexts::remove(const CUctx_st& context) {
  live_.erase(&context);
  if (!stack().empty() && stack().back() == &context) stack().pop_back();
}

bool Contexts::is_only(const CUctx_st& context) const {
  return &context == &primary ? live_.empty() : live_.size() == 1 && !primary_active;
}

std::vector<CUctx_st*>& Contexts::stack() {
  thread_local const uint64_t kThread = ++threads_;
  return stacks_[kThread];
}

CUctx_st& Contexts::operator[](CUctx_st* handle) {
  require(handle == &primary || live_.contains(handle), cudaErrorDeviceUninitialized);
  return *handle;
}

CUctx_st& Contexts::current() {
  require(!stack().empty(), cudaErrorDeviceUninitialized);
  CUctx_st* context = stack().back();
  require(context == &primary || live_.contains(context), cudaErrorContextIsDestroyed);
  return *context;
}

CUctx_st& Contexts::for_runtime() {
  if (stack().empty()) stack().push_back(&primary);
  if (stack().back() == &primary) primary_active = runtime_holds_primary = true;
  return current();
}

}  // namespace warpsim::cudart
