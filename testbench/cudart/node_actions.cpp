#include "cudart/node_actions.h"

#include "cudart/copy.h"
#include "cudart/kernel.h"
#include "support/error.h"

namespace warpsim::cudart {
namespace {

/// Unlike a stream, a graph takes no empty copy.
CopyAction checked(Runtime& runtime, CopyAction copy) {
  require(!is_empty(copy.box));
  work_of(runtime, copy);
  return copy;
}

cudaPitchedPtr pitched(const Rows& rows, const cudaExtent& box) {
  return {const_cast<void*>(rows.pointer), rows.pitch, box.width,
          rows.plane_bytes != 0 ? rows.plane_bytes / rows.pitch : box.height};
}

}  // namespace

MakeAction maker_of(const cudaKernelNodeParams* kernel) {
  return [kernel](Runtime& runtime) {
    require(kernel != nullptr);
    const auto extent = [](dim3 size) { return Dim3{size.x, size.y, size.z}; };
    return action_of(runtime, kernel->func,
                     {extent(kernel->gridDim), extent(kernel->blockDim), kernel->sharedMemBytes},
                     kernel->kernelParams, kernel->extra);
  };
}

MakeAction maker_of(const cudaMemcpy3DParms* copy) {
  return [copy](Runtime& runtime) {
    require(copy != nullptr);
    return checked(runtime, copy_of_volume(runtime, *copy));
  };
}

MakeAction maker_of(const cudaMemsetParams* fill) {
  return [fill](Runtime& runtime) {
    require(fill != nullptr);
    const unsigned bytes = fill->elementSize;
    require((bytes == 1 || bytes == 2 || bytes == 4) && address_of(fill->dst) % bytes == 0 &&
            fill->width <= SIZE_MAX / bytes);
    const FillAction action{
        {fill->dst, fill->pitch}, {fill->width * bytes, fill->height, 1}, fill->value, bytes};
    require(!is_empty(action.box));
    work_of(runtime, action);
    return action;
  };
}

MakeAction maker_of(const cudaHostNodeParams* host) {
  return [host](Runtime& /*runtime*/) {
    require(host != nullptr && host->fn != nullptr);
    return HostAction{*host};
  };
}

MakeAction maker_of(const cudaGraphNodeParams* any) {
  return [any](Runtime& runtime) -> Action {
    require(any != nullptr);
    switch (any->type) {
      case cudaGraphNodeTypeKernel:
        return maker_of(&any->kernel)(runtime);
      case cudaGraphNodeTypeMemcpy:
        return maker_of(&any->memcpy.copyParams)(runtime);
      case cudaGraphNodeTypeMemset:
        return maker_of(&any->memset)(runtime);
      case cudaGraphNodeTypeHost:
        return maker_of(&any->host)(runtime);
      case cudaGraphNodeTypeGraph:
        if (any->graph.ownership == cudaGraphChildGraphOwnershipMove)
          throw UnsupportedError("moving a child graph into its parent is not supported");
        return child_maker(any->graph.graph)(runtime);
      case cudaGraphNodeTypeEmpty:
        return EmptyAction{};
      case cudaGraphNodeTypeWaitEvent:
        return wait_maker(any->eventWait.event)(runtime);
      case cudaGraphNodeTypeEventRecord:
        return record_maker(any->eventRecord.event)(runtime);
      case cudaGraphNodeTypeExtSemaphoreSignal:
      case cudaGraphNodeTypeExtSemaphoreWait:
      case cudaGraphNodeTypeConditional:
        throw UnsupportedError(
            "conditional nodes and those of external semaphores are not supported");
      default:
        throw ApiError{cudaErrorInvalidValue};
    }
  };
}

MakeAction child_maker(cudaGraph_t child) {
  return [child](Runtime& runtime) {
    require(!runtime.graph_book[child].has_memory_nodes(), cudaErrorNotSupported);
    return ChildAction{child->copy()};
  };
}

MakeAction record_maker(cudaEvent_t event) {
  return [event](Runtime& runtime) {
    require(event != nullptr);
    return RecordAction{runtime.context.events.share(event)};
  };
}

MakeAction wait_maker(cudaEvent_t event) {
  return [event](Runtime& runtime) {
    require(event != nullptr);
    return WaitAction{runtime.context.events.share(event)};
  };
}

MakeAction bytes_maker(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return [=](Runtime& runtime) { return checked(runtime, copy_of_bytes(to, from, bytes, kind)); };
}

MakeAction to_symbol_maker(const void* symbol, const void* from, size_t bytes, size_t offset,
                           cudaMemcpyKind kind) {
  return [=](Runtime& runtime) {
    return checked(runtime, copy_to_symbol(runtime, symbol, from, bytes, offset, kind));
  };
}

MakeAction from_symbol_maker(void* to, const void* symbol, size_t bytes, size_t offset,
                             cudaMemcpyKind kind) {
  return [=](Runtime& runtime) {
    return checked(runtime, copy_from_symbol(runtime, to, symbol, bytes, offset, kind));
  };
}

cudaKernelNodeParams describe_kernel(CUgraphNode_st& node) {
  auto& kernel = action_in<KernelAction>(node);
  node.arguments.clear();
  for (const KernelParameter& parameter : kernel.program->parameters)
    node.arguments.push_back(&kernel.parameters[parameter.offset]);
  const auto extent = [](const Dim3& size) { return dim3(size.x, size.y, size.z); };
  return {const_cast<void*>(kernel.kernel),
          extent(kernel.shape.grid),
          extent(kernel.shape.block),
          low_word(kernel.shape.dynamic_shared_bytes),
          node.arguments.data(),
          nullptr};
}

cudaMemcpy3DParms describe_copy(const CopyAction& copy) {
  return copy.described.value_or(cudaMemcpy3DParms{nullptr,
                                                   {},
                                                   pitched(copy.from, copy.box),
                                                   nullptr,
                                                   {},
                                                   pitched(copy.to, copy.box),
                                                   copy.box,
                                                   copy.kind});
}

cudaMemsetParams describe_fill(const FillAction& fill) {
  return {const_cast<void*>(fill.to.pointer), fill.to.pitch,  fill.value, fill.value_bytes,
          fill.box.width / fill.value_bytes,  fill.box.height};
}

}  // namespace warpsim::cudart
