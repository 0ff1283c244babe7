#pragma once

#include <memory>
#include <vector>

#include "execution/cluster_barrier.h"
#include "hardware/protocol/sm_payloads.h"

namespace warpsim {

/// Some lanes' access to the shared memory of one other block. It travels there and back.
struct RemoteAccess {
  /// Its operands are `rows`.
  Execution execution;
  ResolvedAccess resolved;
  std::vector<Row> rows;
  /// What its maker knows it by; null if that awaits no results.
  Trail* note = nullptr;
};

/// From one block of a cluster to another, by b_transport.
///
/// A module gives it to its SM's ClusterPort, which moves `cycle` on to when it leaves. The port
/// calls back with BEGIN_RESP: the block manager with news, and the load/store unit with answers
/// that have a note. Messages that take bandwidth keep their order.
struct ClusterMessage {
  enum class Kind : uint8_t { kAccess, kParcel, kAnswer, kNews, kPause };

  Kind kind{};
  Cycle cycle = 0;
  /// Who sends it. In the call-back of news, `warp.slot` is one of the block that hears.
  WarpId warp{};
  uint32_t to_rank = 0;
  /// For the fault, if that block has exited.
  const Instruction* instruction = nullptr;
  uint32_t lane = 0;
  ClusterNews news{};
  /// The parcel has come from memory, which delivers a multicast at no cost to the sender.
  bool multicast = false;
  std::shared_ptr<RemoteAccess> access{};
  std::shared_ptr<const Parcel> parcel{};

  // The port's own.
  uint64_t cluster = 0;
  uint32_t sm = 0;
  uint32_t to_sm = 0;
  /// What it takes of an uplink.
  uint32_t bytes = 0;
  /// Of a pause, which comes from the network: the port sends nothing more before then.
  Cycle resume_cycle = 0;
};

}  // namespace warpsim
