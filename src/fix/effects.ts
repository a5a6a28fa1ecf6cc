import { isOtherKindOfAccess } from '../access/unmodelled.js';
import type { Finding, Report, Severity } from '../report/report.js';
import { undismissed } from '../triage/apply-triage.js';
import { type Access, type AccessChanges, compareAccess, renamedAmong } from './access.js';
import { comparePermissions } from './kubernetes/permissions.js';
import { placeKey, type Survey } from './survey.js';

export const NAME_CHANGED = 'name-changed-on-upgrade';

const RANK: Readonly<Record<Severity, number>> = { note: 0, warning: 1, error: 2 };

/** What more edits did. Findings are placed as in the files without any edit. */
export interface Effects extends AccessChanges {
  readonly gone: readonly Finding[];
  /** New, or more severe than they were. */
  readonly added: readonly Finding[];
  /** Why the result is less understood than what it came from, if it is. */
  readonly obscured: string | undefined;
  /** In the entries where a name changes, what is deployed is known, and all of it has the name that it is deployed under. */
  readonly keepsDeployedNames: boolean;
}

/** Compares two drafts of the same files. */
export function effectsOf(before: Survey, after: Survey): Effects {
  const gone = findingsOf(before);
  const added: Finding[] = [];
  /** Pairs a finding with its earlier self. */
  const isKnown = (finding: Finding, isSame: (other: Finding) => boolean): boolean => {
    // This rule's note only states what a kept name takes for granted, and is no milder form of the rename.
    const isCure = (other: Finding): boolean =>
      finding.rule === NAME_CHANGED && finding.severity === 'note' && other.severity !== 'note';
    const alike = gone.filter((other) => other.rule === finding.rule && isSame(other) && !isCure(other));
    const earlier = alike.find(({ severity }) => severity === finding.severity) ?? alike[0];
    if (!earlier) return false;
    gone.splice(gone.indexOf(earlier), 1);
    if (RANK[finding.severity] > RANK[earlier.severity]) added.push(finding);
    return true;
  };
  const moved = findingsOf(after).filter((one) => !isKnown(one, (other) => placeKey(other) === placeKey(one)));
  const fresh = moved.filter((one) => !isKnown(one, ({ location }) => location.file === one.location.file));
  const azure = compareAccess(before.access(), after.access());
  const kubernetes = comparePermissions(before.clusters(), after.clusters());
  return {
    gone,
    added: [...added, ...fresh],
    obscured: firstNew(blindSpots(before.report), blindSpots(after.report)),
    keepsDeployedNames: keepsDeployedNames(after.report, renamedAmong(before.access(), after.access())),
    gained: [...azure.gained, ...kubernetes.gained],
    lost: [...azure.lost, ...kubernetes.lost],
    renamed: azure.renamed,
  };
}

/** An edit must do no harm, even of a kind that the user has chosen not to see. */
export function findingsOf({ report, draft }: Survey): Finding[] {
  return undismissed(report).map((finding) => ({ ...finding, location: draft.original(finding.location) }));
}

function keepsDeployedNames(report: Report, renamed: readonly Access[]): boolean {
  const places = new Set(renamed.map(({ entry }) => entry));
  const entries = report.entries.filter((_, place) => places.has(place));
  const isKnown = entries.every(
    ({ isCompared, unresolved }) => isCompared && unresolved.every(({ reason }) => isOtherKindOfAccess(reason)),
  );
  // A finding does not say which entries reach it, so it counts unless it lies in the file of another entry alone.
  const used = new Set(
    entries.flatMap(({ path, grants }) => [
      path,
      ...grants.flatMap(({ location, via }) => [location, ...via]).map(({ file }) => file),
    ]),
  );
  const elsewhere = new Set(report.entries.map(({ path }) => path).filter((path) => !used.has(path)));
  const isRename = ({ rule, severity, location, via }: Finding): boolean =>
    rule === NAME_CHANGED && severity !== 'note' && !elsewhere.has((via[0] ?? location).file);
  return isKnown && !undismissed(report).some(isRename);
}

function blindSpots({ problems, entries }: Report): string[] {
  return [
    ...problems.map(({ message }) => message),
    ...entries.flatMap(({ unresolved }) => unresolved.map(({ reason }) => reason)),
  ];
}

function firstNew(before: readonly string[], after: readonly string[]): string | undefined {
  return after.length > before.length ? (after.find((one) => !before.includes(one)) ?? after[0]) : undefined;
}
