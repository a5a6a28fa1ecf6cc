import { furtherSteps, wideningTitles } from '../contents.js';
import type { FormatOptions } from '../format-options.js';
import { groupBy } from '../group-by.js';
import type { Entry, Widening } from '../report.js';
import { fileAndLine } from '../terminal.js';
import { nameEntries } from './access.js';
import { prose, sourceLink } from './inline.js';
import type { Section } from './sections.js';

const STEPS_SHOWN = 10;

const order = Object.keys(wideningTitles);

/** Who can do more than before, which is what a reviewer has to approve. */
export function wideningSection(entries: readonly Entry[], options: FormatOptions): Section {
  const all = entries.flatMap((entry) => (entry.widenings ?? []).map((widening) => ({ widening, entry })));
  const items = groupBy(all, ({ widening }) => `${fileAndLine(widening.location)} ${widening.message}`)
    .sort(([a], [b]) => order.indexOf(a.widening.kind) - order.indexOf(b.widening.kind))
    .map((alike) => {
      const owners = entries.length > 1 ? ` in ${nameEntries([...new Set(alike.map(({ entry }) => entry))])}` : '';
      return item(alike[0].widening, owners, options);
    });
  return { title: 'Wider access', items };
}

function item(widening: Widening, owners: string, options: FormatOptions): string {
  const { kind, message, location, onlyIf } = widening;
  const sentence = message.replace(/\.$/, '') + (onlyIf === undefined ? '' : `, if ${onlyIf}`);
  const further = furtherSteps(widening);
  const shown = further.slice(0, STEPS_SHOWN);
  return [
    `- **${wideningTitles[kind]}:** ${prose(sentence)}<br><sub>${sourceLink(location, options)}${owners}</sub>`,
    ...shown.map(
      (step) => `  - ${prose(step.message)}${step.location ? ` (${sourceLink(step.location, options)})` : ''}`,
    ),
    ...(further.length > STEPS_SHOWN ? [`  - and ${further.length - STEPS_SHOWN} more steps`] : []),
  ].join('\n');
}
