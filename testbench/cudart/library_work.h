#pragma once

#include "cudart/runtime.h"

namespace warpsim::cudart {

/// It finds its operands only when it runs, since earlier work may write pointers to them.
CopyWork work_of(Runtime& runtime, const LibraryAction& action);

}  // namespace warpsim::cudart
