import { wideningsOf, wideningTitles } from '../contents.js';
import { groupBy } from '../group-by.js';
import type { Entry, Widening } from '../report.js';
import { fileAndLine } from '../terminal.js';
import { html, type Markup } from './markup.js';
import { foldAfter, type Section } from './section.js';
import { sourceExcerpt } from './source-excerpt.js';
import { placeLink, type Sources } from './sources.js';

export function wideningsSection(entries: readonly Entry[], sources: Sources): Section {
  const widenings = wideningsOf(entries);
  // A loop gives one for each turn. They share a card, unless each has a path of its own to show.
  const groups = groupBy(widenings, (one) => (one.kind === 'new-access' ? fileAndLine(one.location) : one));
  const cards = groups.map((group, index) => card(group, index === 0, sources));
  return {
    id: 'widenings',
    title: 'Wider access',
    amount: widenings.length,
    lead: 'What this change lets someone do that they could not do before.',
    body: foldAfter(8, cards),
  };
}

function card([widening, ...others]: readonly [Widening, ...Widening[]], isOpen: boolean, sources: Sources): Markup {
  const { kind, message, location, steps, onlyIf } = widening;
  // The one step of new access only repeats its message.
  const path = (kind === 'new-access' ? [] : steps).map(
    (step) => html`<li>${step.message} ${step.location && placeLink(step.location, sources)}</li>`,
  );
  const alike = others.map((other) => html`<p>${other.message}${other.onlyIf && `, only if ${other.onlyIf}`}</p>`);
  const tone = kind === 'escalation' ? 'error' : kind === 'new-access' ? 'create' : 'warning';
  return html`<details class="card widening ${tone}"${isOpen && html` open`}>
    <summary><span class="pill">${wideningTitles[kind]}</span> <span class="headline"><span class="message">${message}</span>
    ${onlyIf && html`<span class="remark">only if ${onlyIf}</span>`}
    <span class="place">${fileAndLine(location)}${others.length > 0 && `, and ${others.length} more from this line`}</span></span></summary>
    <div class="body">${path.length > 0 && html`<ol class="steps">${path}</ol>`}
    ${sourceExcerpt([{ location }], sources)}${foldAfter(5, alike)}</div></details>`;
}
