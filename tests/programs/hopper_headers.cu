// The headers for tensor cores, narrow floats, asynchronous copies and clusters. The output is what
// it prints with NVIDIA's headers.
#include "hopper_headers/clusters.h"
#include "hopper_headers/copies.h"
#include "hopper_headers/fragments.h"
#include "hopper_headers/narrow_floats.h"
#include "hopper_headers/scalars.h"

int main() {
  multiply_fragments();
  convert_narrow_floats();
  compute_scalars();
  copy_asynchronously();
  use_clusters();
}
