#include "host/systemc_context.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <forward_list>
#include <string_view>
#include <systemc>

// The SystemC library will not load without this symbol, though nothing here ever calls it.
extern "C" [[gnu::visibility("default")]] int sc_main(int /*argc*/, char** /*argv*/) { return 1; }

namespace warpsim {
namespace {

/// SystemC 3.0 frees its coroutine package before the threads that use it. The model has no
/// threads, but a testbench may, and they outlive their modules as objects at the top.
bool can_be_destroyed(const sc_core::sc_simcontext& context) {
  const auto is_thread = [](const sc_core::sc_object* object) {
    return std::string_view(object->kind()).ends_with("thread_process");
  };
  return SC_VERSION_MAJOR < 3 ||
         std::ranges::none_of(sc_core::sc_get_top_level_objects(&context), is_thread);
}

#if SC_VERSION_MAJOR < 3
/// As it loads, SystemC 2 fills 3 MiB with zeros for its wide integers, which the model never uses.
/// Pages that are given back read as zeros too.
[[gnu::constructor]] void give_back_temporaries() {
  const sc_core::sc_byte_heap& heap = sc_core::sc_temp_heap;
  if (heap.m_next_p != heap.m_bgn_p) return;
  const auto page = static_cast<size_t>(getpagesize());
  void* first = heap.m_bgn_p;
  auto bytes = static_cast<size_t>(heap.m_end_p - heap.m_bgn_p);
  if (std::align(page, page, first, bytes) != nullptr)
    madvise(first, bytes / page * page, MADV_DONTNEED);
}
#endif

/// In a list that is never freed, where a leak check still finds it.
void keep_for_ever(const sc_core::sc_simcontext* context) {
  static auto* const kKept = new std::forward_list<const sc_core::sc_simcontext*>;
  kKept->push_front(context);
}

}  // namespace

SystemcContext::Kept::Kept()
    : present_(sc_core::sc_curr_simcontext), default_(sc_core::sc_default_global_context) {}

SystemcContext::Kept::~Kept() {
  sc_core::sc_curr_simcontext = present_;
  sc_core::sc_default_global_context = default_;
}

bool SystemcContext::program_has_sc_main() {
  static const bool kHas = dlsym(RTLD_DEFAULT, "sc_main") != reinterpret_cast<void*>(&sc_main);
  return kHas;
}

bool SystemcContext::in_programs_process() {
  return sc_core::sc_curr_simcontext != nullptr &&
         sc_core::sc_curr_simcontext->get_curr_proc_info()->process_handle != nullptr;
}

SystemcContext::SystemcContext() {
  setenv("SC_COPYRIGHT_MESSAGE", "DISABLE", 0);
  context_ = std::make_unique<sc_core::sc_simcontext>();
  enter();
}

SystemcContext::~SystemcContext() {
  enter();
  if (!can_be_destroyed(*context_)) keep_for_ever(context_.release());
  context_.reset();
  enter();
}

void SystemcContext::elaborate() const { context_->initialize(); }

void SystemcContext::end() const {
  if (!sc_core::sc_end_of_simulation_invoked()) context_->end();
}

void SystemcContext::enter() const {
  sc_core::sc_curr_simcontext = sc_core::sc_default_global_context = context_.get();
}

}  // namespace warpsim
