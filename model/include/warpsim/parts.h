#pragma once

// All that replaces or adds to the modules of an SM. The manual is reference/modules.md.
#include "new_instructions.h"
#include "register_file_part.h"
#include "scheduler_part.h"
#include "unit_part.h"
