import { card, html, legend, note, svg } from '../../../model/report/web/dom.js';
import { chart, dot, linearScale } from './chart.js';
import { describe, flagOf, panel, rowsTable } from './parts.js';
import { isFlagged, pointsOf, settingsOf } from './results.js';

const kCosts =
  [{ column: 'energy_nj', name: 'energy' }, { column: 'storage_bits', name: 'storage' }];
const kFrontColour = '#d55e00';
const kBeatenColour = '#9aa3ad';

/** @typedef {{choices: number[], cost: number, speed: number}} Design */

/**
 * Those that no other beats in one of cost and speed without losing in the other, cheapest first.
 * @param {Design[]} designs
 */
function paretoFront(designs) {
  /** @type {Design[]} */
  const front = [];
  for (const design of [...designs].sort((a, b) => a.cost - b.cost || b.speed - a.speed)) {
    const last = front[front.length - 1];
    const ties = last && design.cost === last.cost && design.speed === last.speed;
    if (!last || ties || design.speed > last.speed) front.push(design);
  }
  return front;
}

/**
 * Speed goes by simulated time, since clocks may differ. Both are relative to the lowest.
 * @param {Sweep} sweep @param {import('./results.js').Subject} subject @param {string} column
 * @returns {Design[]}
 */
function designsOf(sweep, subject, column) {
  const found = pointsOf(sweep, 0).flatMap(({ choices }) => {
    const [cost, seconds] = [subject.value(choices, column), subject.value(choices, 'seconds')];
    return cost && seconds ? { choices, cost, seconds } : [];
  });
  const cheapest = Math.min(...found.map(({ cost }) => cost));
  const slowest = Math.max(...found.map(({ seconds }) => seconds));
  return found.map(({ choices, cost, seconds }) =>
    ({ choices, cost: cost / cheapest, speed: slowest / seconds }));
}

/**
 * @param {Sweep} sweep @param {import('./results.js').Subject} subject
 * @param {Design[]} front @param {string} costName
 */
function frontTable(sweep, subject, front, costName) {
  return rowsTable(['On the front', costName, 'speed'],
    front.map(({ choices, cost, speed }) => html('tr', {},
      html('td', { class: 'text' }, settingsOf(sweep, choices).join(' '),
        flagOf(subject.status(choices))),
      html('td', {}, cost.toFixed(3)), html('td', {}, speed.toFixed(3)))));
}

/**
 * @param {Sweep} sweep @param {import('./results.js').Subject} subject
 * @param {{column: string, name: string}} measure
 */
function paretoPanel(sweep, subject, { column, name }) {
  const caption = `Speed against ${name}`;
  const designs = designsOf(sweep, subject, column);
  if (designs.length === 0) return panel(caption, note(`No point has both a time and ${column}.`));
  const front = paretoFront(designs);
  const { node, x, y } = chart(
    linearScale(`${name}, relative to the least`, designs.map(({ cost }) => cost)),
    linearScale('speed, relative to the slowest', designs.map(({ speed }) => speed)), 560, 300);
  const steps = front.map(({ cost, speed }, i) =>
    (i === 0 ? `M${x(cost)} ${y(speed)}` : `H${x(cost)}V${y(speed)}`));
  /** @param {string} colour @param {number} radius @returns {(design: Design) => Element} */
  const mark = (colour, radius) => ({ choices, cost, speed }) => dot(x(cost), y(speed), colour,
    describe(sweep, subject, choices, ['cycles', 'seconds', column]),
    isFlagged(subject.status(choices)), radius);
  const onFront = new Set(front);
  node.append(...designs.filter((design) => !onFront.has(design)).map(mark(kBeatenColour, 3)),
    svg('path', { class: 'front', d: steps.join('') }), ...front.map(mark(kFrontColour, 4.5)));
  return panel(caption, node, frontTable(sweep, subject, front, name));
}

/** @param {Sweep} sweep @param {import('./results.js').Subject} subject */
export function paretoCard(sweep, subject) {
  return card('pareto', `Pareto fronts: ${subject.name}`,
    html('p', { class: 'warning' }, 'Energy and storage are first-order estimates, relative and ' +
      'unvalidated. They rank these points against each other, and predict no real chip.'),
    legend([{ name: 'on the front', colour: kFrontColour },
      { name: 'beaten by another point', colour: kBeatenColour }]),
    html('div', { class: 'panels wide' },
      ...kCosts.map((cost) => paretoPanel(sweep, subject, cost))));
}
