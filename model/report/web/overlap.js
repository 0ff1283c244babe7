// Which launches ran side by side.
import { card, counted, html, note, svg, whole } from './dom.js';
import { kInk, kWarpColours } from './palette.js';

const kOverlapWidth = 1000;
const kStreamLabelWidth = 80;
const kLaunchHeight = 22;
/** Of a letter of a label, at most. */
const kLetterWidth = 7;

/**
 * A row for each stream, and more where the kernels of a graph run at once.
 * @param {PlacedLaunch[]} launches
 */
function rowsOfLaunches(launches) {
  /** @type {PlacedLaunch[][]} */
  const rows = [];
  for (const launch of [...launches].sort((a, b) => a.stream - b.stream || a.from - b.from)) {
    const free = rows.find((row) => {
      const last = row[row.length - 1];
      return last.stream === launch.stream && last.from + last.cycles <= launch.from;
    });
    if (free) free.push(launch);
    else rows.push([launch]);
  }
  return rows;
}

/** @param {PlacedLaunch[]} launches */
export function overlapCard(launches) {
  const first = Math.min(...launches.map(({ from }) => from));
  const last = Math.max(...launches.map(({ from, cycles }) => from + cycles));
  const scale = (kOverlapWidth - kStreamLabelWidth) / (last - first);
  const names = [...new Set(launches.map(({ kernel }) => kernel))];
  const rows = rowsOfLaunches(launches);
  /** @param {PlacedLaunch} launch @param {number} y */
  const draw = ({ number, kernel, from, cycles }, y) => {
    const x = kStreamLabelWidth + (from - first) * scale;
    const width = Math.max(1, cycles * scale - 1);
    const fill = kWarpColours[names.indexOf(kernel) % kWarpColours.length];
    return svg('g', {},
      svg('title', {}, `launch ${number}: ${kernel}, ${counted(cycles, 'cycle')} from ${whole(from)}`),
      svg('rect', { x, y, width, height: kLaunchHeight - 3, fill }),
      svg('text', { x: x + 3, y: y + 14 }, kernel.slice(0, Math.floor((width - 3) / kLetterWidth))));
  };
  const picture = svg('svg', {
    viewBox: `0 0 ${kOverlapWidth} ${rows.length * kLaunchHeight}`,
    role: 'img', 'aria-label': 'The launches of each stream in time', 'font-size': 12, fill: kInk,
  }, ...rows.flatMap((row, index) => [
    svg('text', { x: 0, y: index * kLaunchHeight + 14 }, `stream ${row[0].stream}`),
    ...row.map((launch) => draw(launch, index * kLaunchHeight)),
  ]));
  return card('overlap', 'Launches that overlap',
    html('p', {}, `${counted(launches.length, 'launch', 'launches')}, from cycle ${whole(first)} ` +
      `to ${whole(last)}.`),
    picture,
    note('Kernels that ran together share their counters, by the instructions that each issued.'));
}
