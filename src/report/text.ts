import { hasAccess, shownFindings, unresolvedOf } from './contents.js';
import { formatFinding, formatProblem } from './diagnostics.js';
import type { TextOptions } from './format-options.js';
import { formatGrants } from './grants.js';
import { groupBy } from './group-by.js';
import { formatPermissions } from './permission-text.js';
import type { Entry, LineReader, Report, Unresolved } from './report.js';
import { formatExtent, formatVerdict } from './summary.js';
import { hang, paragraphs, place, type Terminal } from './terminal.js';
import { formatWidenings } from './widening-text.js';

/** Grants, findings, what is unresolved, and a summary. Problems are only counted: see `formatProblems`. */
export function formatText(report: Report, options: TextOptions): string {
  const { terminal } = options;
  const unresolved = unresolvedOf(report);
  const findings = shownFindings(report, options.withNotes);
  return paragraphs([
    formatWidenings(report.entries, terminal),
    ...(options.withGrants ? report.entries.map((entry) => formatEntry(entry, terminal)) : []),
    ...findings.map((finding) => formatFinding(finding, options.readLine, terminal)),
    formatUnresolved(unresolved, terminal),
    [...formatExtent(report, options), ...formatVerdict(report, unresolved.length, options)],
  ]);
}

/** Input that could not be read, for standard error. */
export function formatProblems(report: Report, readLine: LineReader, terminal: Terminal): string {
  return report.problems.map((problem) => `${formatProblem(problem, readLine, terminal).join('\n')}\n\n`).join('');
}

function formatEntry(entry: Entry, terminal: Terminal): string[] {
  const permissions = formatPermissions(entry, terminal);
  return hasAccess(entry) || permissions.length > 0 ? [...formatGrants(entry, terminal), ...permissions] : [];
}

function formatUnresolved(items: readonly Unresolved[], { paint, width }: Terminal): string[] {
  if (items.length === 0) return [];
  return [
    `${paint.bold(paint.magenta('unresolved'))}${paint.bold(': not analysed, and may hide a grant')}`,
    ...groupBy(items, ({ reason }) => reason).flatMap((group) => [
      ...hang(`  ${paint.magenta('?')} `, 4, group[0].reason, width),
      ...group.map(({ location }) => `    ${paint.dim(place(location))}`),
    ]),
  ];
}
