// Lays out the page, one kernel at a time.
import { codeCards } from './code.js';
import {
  bar, button, byId, card, counted, html, legend, note, percent, ratio, whole,
} from './dom.js';
import { headline, memoryCard, occupancyCard, stallCard } from './figures.js';
import { findingCards } from './findings.js';
import { kCellWidth, kLaneLegend, laneView, typicalCycle } from './lanes.js';
import { overlapCard } from './overlap.js';
import { kAccent, kWarpStates } from './palette.js';
import { rooflineCard } from './roofline.js';
import { Overview, warpView } from './timeline.js';
import { Tracks } from './tracks.js';
import { kGutter } from './viewport.js';

/** @param {string} text @param {string} flags To be copied, so they are kept on one line. */
const warning = (text, flags = '') =>
  html('p', { class: 'warning' }, text, flags && html('code', {}, flags));

/**
 * Says what part of the launch is known exactly, unless all is.
 * @param {Pictures} pictures
 */
function coverage({ launch, begin, end, spans, detail }) {
  const flag = `--wave-launch ${launch}`;
  if (!detail && spans > 0)
    return warning('Longer kernels took the room for single warps. To see these, run with ', flag);
  if (!detail) {
    return warning('This SM had no warp in the cycles that were asked for; --wave-sm and ' +
      '--wave-cycles choose others.');
  }
  if (detail.from === begin && detail.to === end) return '';
  const part = `Single warps and lanes cover cycles ${whole(detail.from)} to ${whole(detail.to)}`;
  if (!detail.cut) return warning(`${part}, as --wave-cycles asked.`);
  return warning(`${part}, to keep the page small. For the next part, run with `,
    `${flag} --wave-cycles ${detail.to}:`);
}

/** @param {Chip} chip @param {Kernel} kernel */
function pictureCards(chip, { pictures, code }) {
  if (!pictures) return [];
  const place = `SM ${pictures.sm}, launch ${pictures.launch}`;
  const tracks = pictures.detail && new Tracks(pictures.detail, code);
  const warps = tracks && warpView(tracks);
  const timeline = card('timeline', `Warps by state: ${place}`,
    coverage(pictures), legend(kWarpStates), new Overview(pictures, warps).canvas);
  if (!tracks || !warps) return [timeline];
  timeline.append(warps.toolbar, warps.canvas,
    note('The strip is the whole launch; click it to move there. Each row is a warp slot, and a ' +
      'pixel shows the state that fills most of it. Double-click a row to see the lanes then.'));

  const lanes = laneView(chip, tracks);
  const numberedCycles = () => Math.floor((byId('kernel').clientWidth - 2 * kGutter) / kCellWidth);
  lanes.show(typicalCycle(tracks), numberedCycles(), 0);
  warps.canvas.addEventListener('dblclick', ({ offsetX }) => {
    lanes.show(warps.cycleAt(offsetX), numberedCycles());
    lanes.canvas.scrollIntoView({ block: 'nearest' });
  });
  return [timeline,
    card('lanes', `Threads on SPs: ${place}`, legend(kLaneLegend), lanes.toolbar, lanes.canvas)];
}

/** @param {number[]} sizes */
const extent = (sizes) => sizes.join('×').replace(/(×1)+$/, '');

/** @param {Run} run @param {Kernel} kernel */
function showKernel(run, kernel) {
  const { chip } = run;
  const { kernel: name, grid, block, process, command } = kernel.longest;
  const origin = process === undefined ? '' : `, from process ${process} (${command})`;
  const shape = `grid ${extent(grid)}, block ${extent(block)}${origin}`;
  const unfinished = Object.entries(kernel.statuses).filter(([status]) => status !== 'ok');
  byId('kernel').replaceChildren(
    html('h2', {}, name),
    note(kernel.launches === 1 ? `One launch: ${shape}.`
      : `Totals of ${whole(kernel.launches)} launches. The longest has ${shape}.`),
    ...unfinished.map(([status, count]) => warning(
      `${counted(count, 'launch', 'launches')} stopped early (${status}). ` +
      'The figures cover what ran.')),
    headline(chip, kernel),
    html('div', { class: 'pairs' }, occupancyCard(chip, kernel), stallCard(run, kernel),
      rooflineCard(chip, kernel), memoryCard(chip, kernel)),
    ...pictureCards(chip, kernel),
    ...codeCards(kernel));
}

/** @param {Run} run */
function describeRun({ chip, launches, covered_launches: covered, kernels, kernel_count: all }) {
  return [
    `${chip.name}: ${counted(chip.sms, 'SM')} of ${chip.lanes} SPs at ${chip.clock_mhz} MHz.`,
    covered === launches ? `${counted(launches, 'launch', 'launches')}.`
      : `This covers ${whole(covered)} of ${counted(launches, 'launch', 'launches')}; the others ` +
        'were fast-forwarded or left out by --wave-launch.',
    all > kernels.length ? `It shows the ${kernels.length} longest of ${all} kernels.` : '',
  ].join(' ');
}

/** @param {Run} run */
function showRun(run) {
  if (run.findings) {
    byId('run').textContent =
      `${run.chip.name}: ${counted(run.launches, 'launch', 'launches')}, checked.`;
    byId('kernel').replaceChildren(...findingCards(run.findings));
    return;
  }
  byId('run').textContent = describeRun(run);
  if (run.left_out) byId('run').after(warning(`All figures here leave out ${run.left_out}.`));
  byId('streams').append(overlapCard(run));
  const choices = run.kernels.map((kernel) => {
    const share = ratio(kernel.counters.cycles, run.cycles);
    const choice = button('', kernel.longest.kernel, () => {
      for (const other of choices) other.setAttribute('aria-pressed', String(other === choice));
      showKernel(run, kernel);
    });
    choice.append(html('b', {}, kernel.longest.kernel), bar([{ share, colour: kAccent }]),
      `${percent(share)} of the cycles`);
    return choice;
  });
  if (choices.length > 1) byId('kernels').append(...choices);
  if (choices.length > 0) choices[0].click();
  else byId('kernel').append(warning('No timed kernel was recorded.'));
}

showRun(JSON.parse(byId('data').textContent || ''));
