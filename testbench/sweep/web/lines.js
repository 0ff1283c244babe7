import { card, html, legend, note, svg } from '../../../model/report/web/dom.js';
import { kAccent, kInk } from '../../../model/report/web/palette.js';
import { axisScale, chart, dot, linearScale } from './chart.js';
import { describe, panel } from './parts.js';
import { choicesAt, isFlagged } from './results.js';

const kSeriesColours = [kAccent, '#e69f00', '#009e73', '#d55e00', '#cc79a7', '#56b4e9', kInk];

/**
 * More lines than colours take shades in their order.
 * @param {number} index @param {number} count
 */
const seriesColour = (index, count) => (count <= kSeriesColours.length ? kSeriesColours[index]
  : `hsl(${240 - 210 * index / (count - 1)} 70% ${30 + 20 * index / (count - 1)}%)`);

/**
 * @param {Sweep} sweep @param {import('./results.js').Subject} subject
 * @param {import('./results.js').Slice} slice @param {string[]} colours
 */
function linePlot(sweep, subject, slice, colours) {
  const axis = sweep.axes[slice.across];
  const xScale = axisScale(axis);
  const order = axis.values.map((_, i) => i).sort((a, b) => xScale.share(a) - xScale.share(b));
  const lines = colours.map((_, down) => order.map((across) => {
    const choices = choicesAt(slice, across, down);
    return { across, choices, value: subject.value(choices, slice.column) };
  }));
  const values = lines.flat().flatMap(({ value }) => value ?? []);
  if (values.length === 0) return note(`No point here has ${slice.column}.`);
  const { node, x, y } = chart(xScale, linearScale(slice.column, [0, ...values]));
  lines.forEach((line, down) => {
    // A point without a value breaks its line.
    const d = line.map(({ across, value }, i) => (value === null ? ''
      : `${i > 0 && line[i - 1].value !== null ? 'L' : 'M'}${x(across)} ${y(value)}`)).join('');
    node.append(svg('path', { class: 'series', stroke: colours[down], d }),
      ...line.flatMap(({ across, choices, value }) => (value === null ? []
        : dot(x(across), y(value), colours[down],
          describe(sweep, subject, choices, [slice.column]), isFlagged(subject.status(choices))))));
  });
  return node;
}

/**
 * @param {Sweep} sweep @param {import('./results.js').Subject[]} subjects
 * @param {import('./results.js').Slice} slice
 */
export function linesCard(sweep, subjects, slice) {
  const series = sweep.axes[slice.down];
  const names = series ? series.values.map((value) => `${series.key}=${value}`) : [''];
  const colours = names.map((_, i) => seriesColour(i, names.length));
  return card('lines', 'Line plots',
    series ? legend(names.map((name, i) => ({ name, colour: colours[i] }))) : '',
    html('div', { class: 'panels' }, ...subjects.map((subject) =>
      panel(subject.name, linePlot(sweep, subject, slice, colours)))));
}
