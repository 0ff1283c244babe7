#pragma once

#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "cudart/library_calls.h"
#include "cudart/stream.h"
#include "driver/launch_limits.h"

// What a stream is given to do, and what a node of a graph holds.
namespace warpsim::cudart {

struct KernelAction {
  const void* kernel = nullptr;
  const Program* program = nullptr;
  LaunchShape shape;
  std::vector<uint8_t> parameters;
  /// The launch's own attribute, whereas the shape's may be the kernel's.
  std::optional<Dim3> cluster{};
  /// Without one, it has its stream's.
  std::optional<int> priority{};
};

/// Planes of rows of bytes, at a host or device pointer.
struct Rows {
  const void* pointer;
  size_t pitch;
  size_t plane_bytes = 0;
};

struct CopyAction {
  Rows to;
  Rows from;
  cudaExtent box;
  cudaMemcpyKind kind;
  /// As the program gave it, if it gave it so.
  std::optional<cudaMemcpy3DParms> described{};
  /// What `from` points at, if the program's own bytes were put aside.
  std::shared_ptr<const std::vector<uint8_t>> staged{};
};

struct FillAction {
  Rows to;
  /// Its width is in bytes.
  cudaExtent box;
  uint32_t value;
  uint32_t value_bytes = 1;
};

struct HostAction : cudaHostNodeParams {};

struct ChildAction {
  std::shared_ptr<CUgraph_st> graph;
};

struct EmptyAction {};

struct WaitAction {
  std::shared_ptr<CUevent_st> event;
};

struct RecordAction {
  std::shared_ptr<CUevent_st> event;
};

/// Memory that graphs allocate. It keeps its address from launch to launch.
struct GraphBlock {
  enum class Freer : uint8_t { kNone, kOwner, kOthers };

  uint64_t address = 0;
  uint64_t bytes = 0;
  bool live = false;
  /// Which graphs have had a node that frees its latest allocation. That outlasts them.
  Freer freer = Freer::kNone;
};

struct AllocateAction {
  std::shared_ptr<GraphBlock> block;
};

struct FreeAction {
  std::shared_ptr<GraphBlock> block;
};

using Action =
    std::variant<KernelAction, CopyAction, FillAction, HostAction, ChildAction, EmptyAction,
                 WaitAction, RecordAction, AllocateAction, FreeAction, LibraryAction>;

}  // namespace warpsim::cudart
