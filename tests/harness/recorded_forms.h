#pragma once

#include <string>
#include <vector>

#include "harness/kernel_bench.h"

namespace warpsim::test {

/// Some PTX, and what an H100 made of it.
struct RecordedForm {
  bool exact = true;
  std::vector<Type> inputs;
  std::vector<Type> outputs;
  std::string ptx;
  /// Each is the inputs and then the outputs.
  std::vector<std::vector<uint64_t>> rows;
};

/// From tests/isa/vectors/, which has a sample of each form's rows, or from WARPSIM_VECTORS.
std::vector<RecordedForm> read_forms(const std::string& family);

/// Runs recorded forms in functional mode, a thread for each row.
class FormBench {
 public:
  FormBench();

  Program lower(const RecordedForm& form, HostPath path);
  /// The form's rows, with the outputs that `program` gives.
  std::vector<std::vector<uint64_t>> run(const RecordedForm& form, const Program& program);

 private:
  KernelBench bench_;
};

}  // namespace warpsim::test
