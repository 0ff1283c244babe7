// The data that report_page.cpp puts in the page.

type Sums = Record<string, number>;

interface Run {
  chip: Chip;
  stall_meanings: Record<string, string>;
  launches: number;
  /** Those that were timed, and chosen by --wave-launch. `cycles` and the kernels are theirs. */
  covered_launches: number;
  /** In which any of them ran. */
  cycles: number;
  kernel_count: number;
  /** The calls that the host did in the device's stead, if there were any. */
  left_out?: string;
  /** The longest ones, the longest first. */
  kernels: Kernel[];
  /** From the first that overlapped another to the last, in order of their starts. */
  overlap: Command[];
  /** How many more of those the page had no room for. */
  overlap_left_out: number;
  /** The run's last copies, of which nothing was kept. */
  overlap_unseen_copies: number;
  /** Only with --check. */
  findings?: CheckFinding[];
}

interface CheckFinding {
  title: string;
  note: boolean;
  message: string;
  count: number;
  sides: FindingSide[];
  history?: string;
}

/** A copy's has only the first three. */
interface FindingSide {
  action: string;
  stream: number;
  /** The line of source, if that could be read. */
  text: string;
  source?: string;
  /** The compiler gave it no line, and `source` is that of the code before. */
  approximate?: boolean;
  kernel?: string;
  block?: number[];
  thread?: number[];
}

type Command = PlacedLaunch | PlacedCopy;

interface Placed {
  stream: number;
  from: number;
  cycles: number;
}

interface PlacedLaunch extends Placed {
  number: number;
  kernel: string;
  /** The first of its cycles. */
  overhead_cycles: number;
}

interface PlacedCopy extends Placed {
  /** Index into kCopyWays. */
  way: number;
  bytes: number;
}

interface Chip {
  name: string;
  sms: number;
  clock_mhz: number;
  lanes: number;
  lane_group_width: number;
  fp64_lanes: number;
  tensor_cores: number;
  /** In a cycle, of one of those. The first is for 16-bit values. */
  tensor_multiplies: number;
  tensor_fp64_multiplies: number;
  issue_interval_cycles: number;
  schedulers: number;
  max_warps: number;
  max_blocks: number;
  registers: number;
  shared_bytes: number;
  dram_bytes_per_cycle: number;
}

interface Kernel {
  longest: Launch;
  launches: number;
  /** Those of them that ran beside a launch of any kernel. */
  overlapped: number;
  statuses: Sums;
  /** `cycles` has each cycle once, however many of the launches ran in it. */
  counters: Sums;
  stalls: Sums;
  /** The first is the main bottleneck. */
  findings: { title: string; evidence: string }[];
  pictures?: Pictures;
  code?: Code;
}

/** As in the statistics file. */
interface Launch {
  process?: number;
  command?: string;
  kernel: string;
  grid: number[];
  block: number[];
  registers_per_thread: number;
  shared_bytes_per_block: number;
  blocks_per_sm: number;
  warps_per_sm: number;
  limited_by: string;
}

/** Cycles count from when the host asked for the launch. */
interface Pictures {
  launch: number;
  sm: number;
  begin: number;
  end: number;
  bin_cycles: number;
  /** Warp cycles, by bin and state. */
  bins: number[][];
  /** 0 if nothing happened in the cycles that were asked for. */
  spans: number;
  detail?: PackedDetail;
}

/** Each track is flattened as trace/report_pictures.h says. */
interface PackedDetail {
  from: number;
  to: number;
  cut: boolean;
  /** By warp slot: state, pc. */
  states: number[][];
  /** By warp slot: block, index in the block. */
  warps: number[][];
  /** By lane group: warp slot, pc, mask of the threads that are off, passes. */
  lanes: number[][];
}

interface Code {
  length: number;
  operations: Sums;
  instructions: Instruction[];
  files: { name: string; lines: [number, string][] }[];
}

interface Instruction {
  pc: number;
  text: string;
  /** Index into Code.files. */
  file: number;
  line: number;
  counts: Counts;
}

interface Counts {
  executions: number;
  threads: number;
  conflicts: number;
  transactions: number;
  requested: number;
  moved: number;
  stalls: Sums;
}
