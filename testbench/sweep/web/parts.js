// Text and elements that several cards use.
import { html } from '../../../model/report/web/dom.js';
import { isFlagged, settingsOf } from './results.js';

/**
 * The lines of a point's tooltip.
 * @param {Sweep} sweep @param {import('./results.js').Subject} subject
 * @param {number[]} choices @param {string[]} columns
 */
export function describe(sweep, subject, choices, columns) {
  const figures = columns.flatMap((column) => {
    const value = subject.value(choices, column);
    return value === null ? [] : `${column}: ${exact(value)}`;
  });
  const status = subject.status(choices);
  return settingsOf(sweep, choices).concat(figures, status === 'ok' ? [] : status).join('\n');
}

/** @param {number} digits @returns {(value: number) => string} */
export function compactTo(digits) {
  const { format } =
    new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: digits });
  return (value) => (value > 0 && value < 0.001 ? value.toExponential(digits - 1)
    : format(value).replace('B', 'G'));
}

export const compact = compactTo(3);

/** @param {number} value */
const exact = (value) => (value >= 1000 || Number.isInteger(value)
  ? Math.round(value).toLocaleString('en-US') : value.toPrecision(4));

/** @param {string} caption @param {Node[]} children */
export const panel = (caption, ...children) =>
  html('figure', {}, html('figcaption', {}, caption), ...children);

/**
 * The word that goes with each figure of a flagged point.
 * @param {string} status
 */
export const flagOf = (status) =>
  (isFlagged(status) ? html('mark', { title: status }, status.split(':')[0]) : '');

/** @param {Sweep} sweep @param {SweepPoint} point */
export function pointName(sweep, point) {
  const settings = settingsOf(sweep, point.choices);
  const program = sweep.programs.length > 1 || settings.length === 0
    ? [sweep.programs[point.program].name] : [];
  const name = [...program, ...settings].join(' ');
  return point.folder ? html('a', { href: `${point.folder}/` }, name) : name;
}

/** @param {string[]} headings @param {Node[]} rows */
export const rowsTable = (headings, rows) =>
  html('div', { class: 'listing' }, html('table', { class: 'rows' },
    html('thead', {}, html('tr', {}, ...headings.map((heading) => html('th', {}, heading)))),
    html('tbody', {}, ...rows)));
