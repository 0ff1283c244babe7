// Lays out a sweep's page, and draws it again when the reader chooses another view.
import {
  addTooltip, byId, card, counted, html, note, whole,
} from '../../../model/report/web/dom.js';
import { heatMapsCard } from './heat_maps.js';
import { linesCard } from './lines.js';
import { paretoCard } from './pareto.js';
import { pointName, rowsTable } from './parts.js';
import { commonSettings, hasFigures, isFlagged, pointsOf, subjectsOf } from './results.js';
import { stallsCard } from './stalls.js';

/**
 * @param {string} label @param {string[]} names @param {number} chosen
 * @param {(index: number) => void} choose
 */
function menu(label, names, chosen, choose, tip = '') {
  const select = html('select', { name: label }, ...names.map((name) => html('option', {}, name)));
  select.selectedIndex = chosen;
  select.addEventListener('change', () => choose(select.selectedIndex));
  return html('label', { title: tip }, label, select);
}

/**
 * The longest axis of numbers runs across, and the longest of the rest has the lines.
 * @param {Sweep} sweep @returns {import('./results.js').Slice}
 */
function firstSlice({ axes, columns, points }) {
  const byLength = axes.map((_, i) => i)
    .sort((a, b) => axes[b].values.length - axes[a].values.length);
  const isNumeric = (/** @type {number} */ axis) =>
    axes[axis].values.length > 1 && axes[axis].values.every((value) => /^\d+$/.test(value));
  const across = byLength.find(isNumeric) ?? byLength[0];
  const sample = points.find(({ status }) => hasFigures(status)) ?? points[0];
  const untimed = !columns.includes('seconds') && columns.includes('warp_instructions');
  return {
    column: untimed ? 'warp_instructions' : 'cycles',
    across,
    down: byLength.find((axis) => axis !== across) ?? -1,
    held: [...sample.choices],
  };
}

/** @param {Sweep} sweep @param {import('./results.js').Slice} slice @param {() => void} redraw */
function sliceMenus({ axes, columns }, slice, redraw) {
  const keys = axes.map(({ key }) => key);
  /** @param {'across' | 'down'} role @param {'across' | 'down'} other @param {string} label */
  const axisMenu = (role, other, label) => menu(label, keys, slice[role], (axis) => {
    if (slice[other] === axis) slice[other] = slice[role];
    slice[role] = axis;
    redraw();
  }, axes[slice[role]].meaning);
  const heldMenus = axes.flatMap(({ key, values, meaning }, axis) =>
    (axis === slice.across || axis === slice.down || values.length === 1 ? []
      : menu(key, values, slice.held[axis], (choice) => {
        slice.held[axis] = choice;
        redraw();
      }, meaning)));
  return html('div', { class: 'choices' },
    menu('Show', columns, columns.indexOf(slice.column), (column) => {
      slice.column = columns[column];
      redraw();
    }),
    ...(axes.length > 1
      ? [axisMenu('across', 'down', 'across'), axisMenu('down', 'across', 'for each')] : []),
    ...heldMenus);
}

/**
 * A part of the page that is drawn anew when asked. The menu that had the focus keeps it.
 * @param {(redraw: () => void) => (Node | string)[]} draw
 */
function livePart(draw) {
  const part = html('div');
  const redraw = () => {
    const focused = document.activeElement?.getAttribute('name');
    part.replaceChildren(...draw(redraw));
    Array.from(part.querySelectorAll('select')).find(({ name }) => name === focused)?.focus();
  };
  redraw();
  return part;
}

/** @param {Sweep} sweep @param {import('./results.js').Subject[]} subjects */
function slicePart(sweep, subjects) {
  if (sweep.axes.length === 0) return '';
  const slice = firstSlice(sweep);
  return livePart((redraw) => [sliceMenus(sweep, slice, redraw),
    linesCard(sweep, subjects, slice), heatMapsCard(sweep, subjects, slice)]);
}

/** @param {Sweep} sweep @param {import('./results.js').Subject[]} subjects */
function programPart(sweep, subjects) {
  let chosen = 0;
  return livePart((redraw) => {
    const programs = menu('Program', subjects.map(({ name }) => name), chosen, (index) => {
      chosen = index;
      redraw();
    });
    const program = chosen - (subjects.length - sweep.programs.length);
    return [subjects.length > 1 ? html('div', { class: 'choices' }, programs) : '',
      paretoCard(sweep, subjects[chosen]),
      stallsCard(sweep, subjects[chosen].isMean ? sweep.points : pointsOf(sweep, program))];
  });
}

/** @param {string} id @param {string} title @param {Sweep} sweep @param {SweepPoint[]} points */
function reasonsCard(id, title, sweep, points) {
  if (points.length === 0) return '';
  return card(id, title, rowsTable(['Point', 'Reason'],
    points.map((point) => html('tr', {}, html('td', { class: 'name' }, pointName(sweep, point)),
      html('td', { class: 'text' }, point.status)))));
}

/** @param {SweepPoint[]} flagged */
function flagsNotice(flagged) {
  if (flagged.length === 0) return '';
  return html('p', { class: 'warning' },
    html('a', { href: '#flagged' }, counted(flagged.length, 'point')),
    ' covered only part of the program or drew warnings. They are hollow in the plots, and ',
    'marked in the tables.');
}

/** @param {Sweep} sweep */
function untimedNotice({ columns }) {
  if (!columns.includes('untimed_calls')) return '';
  return html('p', { class: 'warning' }, 'The totals leave out cuBLAS calls, which take no ',
    'simulated time. The list of ', html('a', { href: '#flagged' }, 'partial points'),
    ' counts them.');
}

/** @param {Sweep} sweep */
function programsCard({ programs }) {
  return card('programs', 'Programs', rowsTable(['Name', 'Targets and arguments', 'Kernels'],
    programs.map(({ name, words, kernels }) => html('tr', {},
      html('td', { class: 'name' }, name), html('td', { class: 'text' }, words.join(' ')),
      html('td', { class: 'name' }, kernels.join('\n'))))));
}

/** @param {Sweep} sweep */
function showSweep(sweep) {
  const failures = sweep.points.filter(({ status }) => !hasFigures(status));
  const flagged = sweep.points.filter(({ status }) => isFlagged(status));
  const subjects = subjectsOf(sweep);
  const common = commonSettings(sweep);
  document.title = `${sweep.title}: warpsim sweep`;
  byId('counts').append(`${counted(sweep.points.length, 'point')}. `, failures.length === 0 ? ''
    : html('a', { href: '#failures' }, `${whole(failures.length)} without figures.`));
  byId('sweep').replaceChildren(html('h2', {}, sweep.title),
    common.length > 0 ? note(`At every point: ${common.join(', ')}`) : '',
    flagsNotice(flagged), untimedNotice(sweep),
    slicePart(sweep, subjects), programPart(sweep, subjects),
    reasonsCard('flagged', 'Points that are partial or drew warnings', sweep, flagged),
    reasonsCard('failures', 'Points without figures', sweep, failures), programsCard(sweep));
  addTooltip(byId('sweep'), ({ target }) => {
    const tip = target instanceof Element && target.closest('[data-tip]')?.getAttribute('data-tip');
    return tip ? tip.split('\n') : [];
  });
}

showSweep(JSON.parse(byId('data').textContent || ''));
