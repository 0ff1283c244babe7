#include "cudart/runtime.h"

namespace warpsim::cudart {
namespace {

/// The object, whoever holds it.
std::shared_ptr<CUuserObject_st> user_object_at(Runtime& runtime, cudaUserObject_t handle,
                                                unsigned count) {
  const auto found = runtime.context.known_user_objects.find(handle);
  require(found != runtime.context.known_user_objects.end() && !found->second.expired() &&
          count != 0);
  return found->second.lock();
}

void release_own(Runtime& runtime, CUuserObject_st& object, unsigned count) {
  require(count <= object.program_references);
  object.program_references -= count;
  if (object.program_references == 0) runtime.context.user_objects.remove(&object);
}

}  // namespace

extern "C" {

cudaError_t cudaUserObjectCreate(cudaUserObject_t* object, void* data, cudaHostFn_t destroy,
                                 unsigned references, unsigned flags) {
  return device_call([&](Runtime& runtime) {
    require(object != nullptr && destroy != nullptr && references != 0 &&
            flags == cudaUserObjectNoDestructorSync);
    const auto dispose = [=, &runtime](CUuserObject_st* unused) {
      const std::unique_ptr<CUuserObject_st> owned(unused);
      runtime.device().queue().submit(HostWork{[=] { destroy(data); }, true}, owned->uses,
                                      runtime.pacemaker().spend(0));
    };
    const std::shared_ptr<CUuserObject_st> made(new CUuserObject_st{references}, dispose);
    runtime.context.known_user_objects[made.get()] = made;
    *object = runtime.context.user_objects.add(made);
  });
}

cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned count) {
  return device_call([&](Runtime& runtime) {
    runtime.context.user_objects.add(user_object_at(runtime, object, count))->program_references +=
        count;
  });
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned count) {
  return device_call([&](Runtime& runtime) {
    release_own(runtime, *user_object_at(runtime, object, count), count);
  });
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count,
                                      unsigned flags) {
  return device_call([&](Runtime& runtime) {
    CUgraph_st& holder = runtime.graph_book[graph];
    const std::shared_ptr<CUuserObject_st> held = user_object_at(runtime, object, count);
    require(flags <= cudaGraphUserObjectMove);
    if (flags == cudaGraphUserObjectMove) release_own(runtime, *held, count);
    holder.user_objects[held] += count;
  });
}

cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count) {
  return device_call([&](Runtime& runtime) {
    auto& references = runtime.graph_book[graph].user_objects;
    const auto held = references.find(user_object_at(runtime, object, count));
    require(held != references.end() && count <= held->second);
    held->second -= count;
    if (held->second == 0) references.erase(held);
  });
}
}

}  // namespace warpsim::cudart
