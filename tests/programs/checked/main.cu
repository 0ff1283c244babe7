// Inputs for `warpsim run --check`. `program NAME` runs one case, and `program` lists them all.
//
// A case whose name starts with sound_ is correct, so any finding there is a false alarm; it checks
// its result and prints PASS. Every other case has one defect. A comment at the end of a line, with
// the word "finds", a case and a kind, marks a line that the finding must name.
//
// -DHOPPER adds the cases that need sm_90a.
#include "barriers.h"
#include "bounds.h"
#include "flags.h"
#include "idioms.h"
#include "races.h"
#include "sound.h"
#include "streams.h"
#include "uninitialised.h"
#ifdef HOPPER
#include "hopper.h"
#include "sound_hopper.h"
#endif

int main(int argc, char** argv) {
  if (argc < 2) {
    for (const Case& each : cases()) puts(each.name);
    return 0;
  }
  for (const Case& each : cases()) {
    if (strcmp(each.name, argv[1]) != 0) continue;
    each.run();
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    if (strncmp(each.name, "sound_", 6) == 0) puts("PASS");
    return 0;
  }
  fprintf(stderr, "no case is called %s\n", argv[1]);
  return 2;
}
