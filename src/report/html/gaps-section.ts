import { groupBy } from '../group-by.js';
import type { ReportedProblem, Unresolved } from '../report.js';
import { html } from './markup.js';
import { foldAfter, type Section } from './section.js';
import { sourceExcerpt } from './source-excerpt.js';
import { placeLink, type Sources } from './sources.js';

/** Input that could not be read, and what was read but not understood. */
export function gapsSection(
  problems: readonly ReportedProblem[],
  unresolved: readonly Unresolved[],
  sources: Sources,
): Section {
  const faults = groupBy(problems, ({ message }) => message).map((group) => {
    const excerpts = group.map(({ location }) => sourceExcerpt([{ location }], sources));
    return html`<div class="card error"><p class="head"><span class="pill">fault</span>
      <span class="message">${group[0].message}</span></p><div class="body">${foldAfter(1, excerpts)}</div></div>`;
  });
  const reasons = groupBy(unresolved, ({ reason }) => reason).map((group) => {
    const places = group.map(({ location }) => html`<p>${placeLink(location, sources)}</p>`);
    return html`<div class="card orphan"><div class="head"><span class="pill">unresolved</span>
      <div class="headline"><span class="message">${group[0].reason}</span>${foldAfter(3, places)}</div></div></div>`;
  });
  return {
    id: 'gaps',
    title: 'Not analysed',
    amount: problems.length + unresolved.length,
    lead: 'Each of these may hide a grant or a finding.',
    body: [foldAfter(5, faults), foldAfter(10, reasons)],
  };
}
