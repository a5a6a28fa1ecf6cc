import { describeHolder, describeInterruption, describeOrigin, describePermission } from '../permission-text.js';
import type { PermissionChange } from '../permissions.js';
import { entryName } from '../phrases.js';
import type { Entry } from '../report.js';
import { html, type Markup } from './markup.js';
import { facts, foldAfter, type Section } from './section.js';

/** How the Kubernetes entries change what is allowed, and what an apply disturbs on the way. */
export function permissionsSection(entries: readonly Entry[]): Section {
  const cards = entries.flatMap((entry) => {
    const name = entries.length > 1 ? entryName(entry) : undefined;
    return [
      ...(entry.permissions ?? []).map((change) => changeCard(change, name)),
      ...(entry.interruptions ?? []).map(
        (interruption) => html`<div class="card warning"><p class="head"><span class="pill">on apply</span>
          <span>${describeInterruption(interruption, entry)}</span></p></div>`,
      ),
    ];
  });
  return {
    id: 'permissions',
    title: 'Permission changes',
    amount: cards.length,
    lead: 'What the cluster allows afterwards, with aggregated roles worked out.',
    body: foldAfter(6, cards),
  };
}

function changeCard({ direction, permissions, roles, holders }: PermissionChange, entry?: string): Markup {
  const rules = permissions.map(
    (permission) => html`<p><code class="rule">${describePermission(permission)}</code>
      <span class="place">${describeOrigin(permission)}</span></p>`,
  );
  const subjects = holders.map((holder) => html`<p>${describeHolder(holder, permissions.length > 0)}</p>`);
  return html`<div class="card ${direction === 'gain' ? 'create' : 'remove'}"><div class="head">
    <span class="pill">${direction === 'gain' ? 'gained' : 'lost'}</span><div class="headline">
    ${rules.length > 0 ? foldAfter(8, rules) : 'Whatever a role allows that is not in the input'}${facts([
      ['Roles', roles.join(', ')],
      ['Subjects', subjects.length > 0 ? foldAfter(5, subjects) : 'No known subject is affected'],
      ['Entry', entry],
    ])}</div></div></div>`;
}
