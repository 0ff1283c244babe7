// The frame of a plot: scales, grid lines and labels.
import { svg } from '../../../model/report/web/dom.js';
import { compactTo } from './parts.js';

/**
 * @typedef {object} Scale
 * @property {string} title
 * @property {{share: number, text: string}[]} ticks
 * @property {(value: number) => number} share From 0 at the start of the axis to 1 at its end.
 */

/**
 * Round numbers that hold the values.
 * @param {string} title @param {number[]} values @returns {Scale}
 */
export function linearScale(title, values) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const rough = (most - least > most / 100 ? most - least : most / 10 || 1) / 5;
  const decade = 10 ** Math.floor(Math.log10(rough));
  const step = decade * ([1, 2, 5].find((factor) => factor * decade >= rough) ?? 10);
  const first = Math.floor(least / step);
  const steps = Math.max(1, Math.ceil(most / step) - first);
  // Enough digits to tell neighbouring ticks apart.
  const label = compactTo(Math.max(3, String((first + steps) * Math.round(step / decade)).length));
  return {
    title,
    ticks: Array.from({ length: steps + 1 },
      (_, i) => ({ share: i / steps, text: label((first + i) * step) })),
    share: (value) => (value / step - first) / steps,
  };
}

/**
 * Takes the index of a value. Numbers stand in proportion, or by their logarithm if they grow by a
 * factor; words stand evenly.
 * @param {SweepAxis} axis @returns {Scale}
 */
export function axisScale({ key, values }) {
  const numbers = values.map(Number);
  const multiplies = numbers.length > 2 && numbers.every((number, i) =>
    number > 0 && (i === 0 || number * numbers[0] === numbers[i - 1] * numbers[1]));
  const places = numbers.every(Number.isFinite) && !multiplies ? numbers : values.map((_, i) => i);
  const [least, most] = [Math.min(...places), Math.max(...places)];
  /** @param {number} index */
  const share = (index) =>
    (most === least ? 0.5 : 0.05 + 0.9 * (places[index] - least) / (most - least));
  /** @type {Scale['ticks']} */
  const ticks = [];
  const room = 0.025 * (1 + Math.min(12, Math.max(...values.map((value) => value.length))));
  values.forEach((value, index) => {
    if (ticks.some((tick) => Math.abs(tick.share - share(index)) < Math.min(room, 0.2))) return;
    ticks.push({ share: share(index), text: value.length > 12 ? `…${value.slice(-11)}` : value });
  });
  return { title: key, ticks, share };
}

/** @param {Scale} xScale @param {Scale} yScale */
export function chart(xScale, yScale, width = 400, height = 240) {
  const [left, right, top, bottom] = [66, width - 22, 10, height - 40];
  const atX = (/** @type {number} */ share) => left + share * (right - left);
  const atY = (/** @type {number} */ share) => bottom + share * (top - bottom);
  /** @param {number} x @param {number} y @param {string} anchor @param {string} text */
  const label = (x, y, anchor, text, angle = 0) => svg('text',
    { 'text-anchor': anchor, transform: `translate(${x} ${y}) rotate(${angle})` }, text);
  const name = `${yScale.title} by ${xScale.title}`;
  const node = svg('svg', { viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': name },
    ...xScale.ticks.flatMap(({ share, text }) => [
      svg('path', { class: 'grid', d: `M${atX(share)} ${top}V${bottom}` }),
      label(atX(share), bottom + 17, 'middle', text)]),
    ...yScale.ticks.flatMap(({ share, text }) => [
      svg('path', { class: 'grid', d: `M${left} ${atY(share)}H${right}` }),
      label(left - 6, atY(share) + 4, 'end', text)]),
    label(atX(0.5), height - 5, 'middle', xScale.title),
    label(11, atY(0.5), 'middle', yScale.title, -90));
  return {
    node,
    x: (/** @type {number} */ value) => atX(xScale.share(value)),
    y: (/** @type {number} */ value) => atY(yScale.share(value)),
  };
}

/**
 * A flagged point is hollow.
 * @param {number} cx @param {number} cy @param {string} colour @param {string} tip
 * @param {boolean} flagged
 */
export const dot = (cx, cy, colour, tip, flagged, r = 4) => svg('circle',
  { cx, cy, r, 'data-tip': tip,
    ...(flagged ? { class: 'flagged', stroke: colour } : { fill: colour }) });
