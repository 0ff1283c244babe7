// What the program's two files share.
#pragma once

extern __managed__ int launches;
extern __constant__ int step;

template <class T>
__managed__ T per_type = 3;

/// Counts a launch, and adds `step` to the other file's own variable, which it returns.
int advance_other();
int other_per_type();
