import { card, html, note, ratio } from '../../../model/report/web/dom.js';
import { compact, describe, flagOf, panel } from './parts.js';
import { choicesAt, hasFigures } from './results.js';

/**
 * @param {Sweep} sweep @param {import('./results.js').Subject} subject
 * @param {import('./results.js').Slice} slice
 */
function heatMap(sweep, subject, slice) {
  const [across, down] = [sweep.axes[slice.across], sweep.axes[slice.down]];
  const grid = (down ? down.values : ['']).map((_, row) =>
    across.values.map((__, column) => choicesAt(slice, column, row)));
  const values = grid.flat().flatMap((choices) => subject.value(choices, slice.column) ?? []);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  /** @param {number[]} choices */
  const cell = (choices) => {
    const value = subject.value(choices, slice.column);
    const tip = { 'data-tip': describe(sweep, subject, choices, [slice.column]) };
    if (value === null) {
      const status = subject.status(choices);
      return html('td', { ...tip, class: 'missing' },
        hasFigures(status) ? 'none' : status.split(':')[0]);
    }
    // Even the darkest shade leaves black text easy to read.
    const style = `background:hsl(203 75% ${97 - 42 * ratio(value - least, most - least)}%)`;
    return html('td', { ...tip, style }, compact(value), flagOf(subject.status(choices)));
  };
  return html('div', { class: 'listing' }, html('table', { class: 'heat' },
    html('thead', {},
      html('tr', {}, html('th'), html('th', { colspan: across.values.length }, across.key)),
      html('tr', {}, html('th', {}, down ? down.key : ''),
        ...across.values.map((value) => html('th', {}, value)))),
    html('tbody', {}, ...grid.map((row, i) =>
      html('tr', {}, html('th', {}, down ? down.values[i] : ''), ...row.map(cell))))));
}

/**
 * @param {Sweep} sweep @param {import('./results.js').Subject[]} subjects
 * @param {import('./results.js').Slice} slice
 */
export function heatMapsCard(sweep, subjects, slice) {
  return card('heat-maps', 'Heat maps',
    html('div', { class: 'panels' }, ...subjects.map((subject) =>
      panel(subject.name, heatMap(sweep, subject, slice)))),
    note(`Darker is a larger value of ${slice.column}. Each map has its own range.`));
}
