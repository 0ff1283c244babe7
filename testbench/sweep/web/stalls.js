import {
  bar, card, html, legend, note, percent, ratio, sum, whole,
} from '../../../model/report/web/dom.js';
import { kInk, kWarpStates, stallColour } from '../../../model/report/web/palette.js';
import { flagOf, pointName, rowsTable } from './parts.js';
import { total } from './results.js';

/**
 * Causes of one colour stand together.
 * @param {Sweep} sweep
 */
function stallGroups(sweep) {
  const causes = Object.keys(sweep.stall_meanings);
  return kWarpStates.flatMap(({ colour }) => {
    const names = causes.filter((cause) => stallColour(cause) === colour);
    return names.length === 0 ? [] : { colour, names };
  });
}

/** @param {Sweep} sweep @param {SweepPoint} point @param {string[]} causes */
function slotsOf(sweep, point, causes) {
  const count = (/** @type {string} */ column) => total(sweep, point, column) ?? 0;
  const issued = count('issue.warp_instructions') - count('issue.dual_issues');
  return [{ name: 'issued', colour: kInk, slots: issued },
    ...causes.map((name) => ({ name, colour: stallColour(name), slots: count(`stall.${name}`) }))];
}

/** @param {Sweep} sweep @param {SweepPoint[]} points */
export function stallsCard(sweep, points) {
  const timed = points.filter((point) => total(sweep, point, 'cycles') !== null);
  const title = 'Stall breakdown of each point';
  if (timed.length === 0) return card('stall-breakdown', title, note('No point was timed.'));
  const groups = stallGroups(sweep);
  const causes = groups.flatMap(({ names }) => names);
  const rows = timed.map((point) => {
    const parts = slotsOf(sweep, point, causes).filter(({ slots }) => slots > 0);
    const all = sum(parts.map(({ slots }) => slots));
    const largest = parts.filter(({ name }) => name !== 'issued')
      .sort((a, b) => b.slots - a.slots)[0];
    const tip = parts.map(({ name, slots }) => `${name}: ${percent(ratio(slots, all))}`).join('\n');
    return html('tr', {},
      html('td', { class: 'name' }, pointName(sweep, point), flagOf(point.status)),
      html('td', {}, whole(total(sweep, point, 'cycles') ?? 0)),
      html('td', { class: 'slots', 'data-tip': tip },
        bar(parts.map(({ colour, slots }) => ({ colour, share: ratio(slots, all) })))),
      html('td', { class: 'name', 'data-tip': largest ? sweep.stall_meanings[largest.name] : '' },
        largest ? `${largest.name} ${percent(largest.slots / all)}` : ''));
  });
  return card('stall-breakdown', title,
    legend([{ name: 'issued', colour: kInk },
      ...groups.map(({ colour, names }) => ({ colour, name: names.join(', ') }))]),
    rowsTable(['Point', 'Cycles', 'Share of the issue slots', 'Largest stall'], rows));
}
