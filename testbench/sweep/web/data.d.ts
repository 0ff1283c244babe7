// The data that sweep/page.cpp puts in the page.

interface Sweep {
  title: string;
  /** The GPU, settings and options that all points share. */
  fixed: string[];
  programs: SweepProgram[];
  axes: SweepAxis[];
  columns: string[];
  stall_meanings: Record<string, string>;
  /** By program, and each program's in the same order. */
  points: SweepPoint[];
}

interface SweepProgram {
  name: string;
  /** Its targets and arguments. */
  words: string[];
  kernels: string[];
}

interface SweepAxis {
  key: string;
  meaning: string;
  values: string[];
}

interface SweepPoint {
  program: number;
  /** For each axis, the index of a value. */
  choices: number[];
  status: string;
  folder: string;
  /** One for each column. */
  totals: (number | null)[];
}
