// Looks up a sweep's figures, by program or as a mean over the programs.
import { sum } from '../../../model/report/web/dom.js';

/**
 * @typedef {object} Subject One program, or the mean of all.
 * @property {string} name
 * @property {boolean} isMean
 * @property {(choices: number[], column: string) => number | null} value
 * @property {(choices: number[]) => string} status
 */

/**
 * @typedef {object} Slice What the line plots and heat maps show.
 * @property {string} column
 * @property {number} across The axis that runs from left to right.
 * @property {number} down The axis with a line or a row for each value, or -1.
 * @property {number[]} held The choice on each of the other axes.
 */

/** @param {Sweep} sweep @param {SweepPoint} point @param {string} column */
export const total = (sweep, point, column) => point.totals[sweep.columns.indexOf(column)] ?? null;

/**
 * Whether a point with this status has figures that must not be taken at face value.
 * @param {string} status
 */
export const isFlagged = (status) => /^(partial|warned):/.test(status);

/** @param {string} status */
export const hasFigures = (status) => status === 'ok' || isFlagged(status);

/** @param {Sweep} sweep @param {number} program */
export const pointsOf = (sweep, program) => sweep.points.filter((p) => p.program === program);

/**
 * Those that tell a point from the others.
 * @param {Sweep} sweep @param {number[]} choices
 */
export const settingsOf = ({ axes }, choices) => axes.flatMap(({ key, values }, axis) =>
  (values.length > 1 ? `${key}=${values[choices[axis]]}` : []));

/** @param {Sweep} sweep */
export const commonSettings = ({ axes, fixed }) =>
  axes.flatMap(({ key, values }) => (values.length > 1 ? [] : `${key}=${values[0]}`)).concat(fixed);

/** @param {Slice} slice @param {number} across @param {number} down */
export const choicesAt = (slice, across, down) => slice.held.map((held, axis) => {
  if (axis === slice.across) return across;
  return axis === slice.down ? down : held;
});

/** @param {Sweep} sweep @param {number} program @returns {Subject} */
function programSubject(sweep, program) {
  const points = pointsOf(sweep, program);
  /** @param {number[]} choices */
  const pointAt = (choices) => points[sweep.axes.reduce(
    (index, { values }, axis) => index * values.length + choices[axis], 0)];
  return {
    name: sweep.programs[program].name,
    isMean: false,
    value: (choices, column) => total(sweep, pointAt(choices), column),
    status: (choices) => pointAt(choices).status,
  };
}

/**
 * A mean over only some programs would not compare with the others, so it needs them all.
 * @param {Subject[]} programs @returns {Subject}
 */
function meanSubject(programs) {
  return {
    name: 'Geometric mean',
    isMean: true,
    value(choices, column) {
      const values = programs.flatMap((program) => program.value(choices, column) ?? []);
      if (values.length < programs.length) return null;
      return Math.exp(sum(values.map(Math.log)) / values.length);
    },
    status(choices) {
      const statuses = programs.map((program) => program.status(choices));
      if (!statuses.every(hasFigures)) return 'incomplete: not every program has figures here';
      const flagged = statuses.find(isFlagged);
      return flagged ? `${flagged.split(':')[0]}: not every program is ok here` : 'ok';
    },
  };
}

/** @param {Sweep} sweep */
export function subjectsOf(sweep) {
  const programs = sweep.programs.map((_, program) => programSubject(sweep, program));
  return programs.length > 1 ? [meanSubject(programs), ...programs] : programs;
}
