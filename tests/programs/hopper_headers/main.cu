// The headers for tensor cores, narrow floats, asynchronous copies and clusters. The output is what
// it prints with NVIDIA's headers.
#include "clusters.h"
#include "copies.h"
#include "fragments.h"
#include "narrow_floats.h"
#include "scalars.h"

int main() {
  multiply_fragments();
  convert_narrow_floats();
  compute_scalars();
  copy_asynchronously();
  use_clusters();
}
