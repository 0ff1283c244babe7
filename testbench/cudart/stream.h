#pragma once

#include <map>
#include <memory>
#include <vector>

#include "cudart/calls.h"
#include "driver/command.h"

namespace warpsim::cudart {
struct Capture;
}

struct CUstream_st {
  unsigned flags = 0;
  /// 0 for the legacy stream.
  unsigned long long id = 0;
  int priority = 0;
  /// Those others that the program has set. All are hints.
  std::map<cudaStreamAttrID, cudaStreamAttrValue> attributes{};
  warpsim::CommandPtr last{};
  /// The one that it is part of, if that has not ended.
  std::weak_ptr<warpsim::cudart::Capture> capture{};

  [[nodiscard]] bool is_legacy() const { return id == 0; }
  /// It and the legacy stream wait for each other.
  [[nodiscard]] bool blocks() const { return flags != cudaStreamNonBlocking; }
};

struct CUevent_st {
  bool timed = true;
  /// Its latest record is one of these two.
  warpsim::CommandPtr command{};
  bool captured = false;
  /// The capture, if that has not ended, and the nodes that the record stands for.
  std::weak_ptr<warpsim::cudart::Capture> capture{};
  std::vector<cudaGraphNode_t> nodes{};
};
