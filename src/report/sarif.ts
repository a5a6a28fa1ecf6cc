import type * as Sarif from 'sarif';
import { adviceOf, describeUnresolved, describeWidening, problemCode, unresolvedCode } from './annotations.js';
import { unresolvedOf, wideningsOf } from './contents.js';
import { inFile } from './fingerprint.js';
import type { FormatOptions, RuleHelp, SuggestedFix } from './format-options.js';
import { groupBy } from './group-by.js';
import { formatJson } from './json.js';
import type { Finding, Location, Report } from './report.js';
import { pathFromRoot, uriFromRoot } from './repository-path.js';
import { fileAndLine, printable } from './terminal.js';

const wideningCode = 'widening';

const helpWithoutPage: ReadonlyMap<string, RuleHelp> = new Map([
  [
    wideningCode,
    briefHelp('error', 'Someone can do more than before.', 'It fails the run under `--fail-on-widening`.'),
  ],
  [
    problemCode,
    briefHelp('error', 'Input could not be read.', 'Whatever depends on it was not analysed, and may fail too.'),
  ],
  [
    unresolvedCode,
    briefHelp('note', 'Something was not analysed.', 'It could not be loaded or understood, and may hide a grant.'),
  ],
]);

/** SARIF 2.1.0. What was not analysed is a result too, since most viewers show nothing else. */
export function formatSarif(report: Report, options: FormatOptions): string {
  const fixes = options.findFixes();
  const remark = (level: 'error' | 'note', location: Location, text: string): Sarif.Notification & Sarif.Result => ({
    level,
    message: messageOf(text.split('\n'), location),
    locations: [locationOf(location, options)],
  });
  const problems = report.problems.map(({ location, message }) => remark('error', location, message));
  const unresolved = unresolvedOf(report).map((item) => remark('note', item.location, describeUnresolved(item.reason)));
  const results = [
    ...problems.map((one) => ({ ruleId: problemCode, ...one })),
    ...(options.failsOnWidening ? wideningsOf(report.entries) : []).map((one) => ({
      ruleId: wideningCode,
      ...remark('error', one.location, describeWidening(one).join('\n')),
    })),
    ...report.findings.map((finding) => resultOf(finding, fixes.get(finding), options)),
    ...unresolved.map((one) => ({ ruleId: unresolvedCode, ...one })),
  ];
  const ids = [...new Set(results.map(({ ruleId }) => ruleId))].sort();
  const log: Sarif.Log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'grantplan', version: options.version, rules: ids.map((id) => ruleOf(id, options)) } },
        invocations: [
          { executionSuccessful: problems.length === 0, toolExecutionNotifications: [...problems, ...unresolved] },
        ],
        // They are no results, since GitHub raises an alert for a suppressed result too.
        properties: report.dismissed && { dismissedFindings: report.dismissed.length },
        columnKind: 'utf16CodeUnits',
        results: results.map((result) => ({ ...result, ruleIndex: ids.indexOf(result.ruleId) })),
      },
    ],
  };
  return formatJson(log);
}

function briefHelp(severity: RuleHelp['severity'], summary: string, cause: string): RuleHelp {
  const cure = 'The message gives the reason.';
  return { severity, summary, cause, cure, page: `${summary} ${cause} ${cure}` };
}

function ruleOf(id: string, options: FormatOptions): Sarif.ReportingDescriptor {
  const help = options.helpFor(id) ?? helpWithoutPage.get(id);
  if (!help) return { id };
  return {
    id,
    shortDescription: { text: help.summary },
    // GitHub takes no more than 1024 characters here.
    fullDescription: { text: (help.cause.split('\n\n')[0] as string).slice(0, 1024) },
    help: { text: `${help.cause}\n\n${help.cure}`, markdown: help.page },
    defaultConfiguration: { level: help.severity },
  };
}

function resultOf(
  finding: Finding,
  fix: SuggestedFix | undefined,
  options: FormatOptions,
): Sarif.Result & { ruleId: string } {
  const { rule, severity, location, when, azureCode } = finding;
  const related = [...finding.related, ...finding.via.map((call) => ({ location: call, message: 'module call' }))];
  // GitHub shows a related location only where the message links to it.
  const links = related.map(({ message }, index) => `[${literal(message, true)}](${index + 1})`);
  const { text } = messageOf(adviceOf(finding), location);
  return {
    ruleId: rule,
    level: severity,
    message: { text: links.length > 0 ? `${text}\nSee: ${links.join(', ')}` : text },
    locations: [locationOf(location, options, finding.label)],
    relatedLocations: related.map((one, index) => ({
      id: index + 1,
      ...locationOf(one.location, options, one.message),
    })),
    partialFingerprints: { 'grantplan/v1': inFile(finding.fingerprint, pathFromRoot(location, options)) },
    fixes: fix && [fixOf(fix, options)],
    properties: { when, azureCode },
  };
}

/** Lines of an older revision mean nothing in the checkout, so the message names them instead. */
function locationOf(location: Location, options: FormatOptions, label?: string): Sarif.Location {
  const region = location.revision === undefined ? regionOf(location) : undefined;
  return {
    physicalLocation: { artifactLocation: artifactOf(location, options), region },
    message: label ? messageOf([label], location) : undefined,
  };
}

function fixOf({ description, edits }: SuggestedFix, options: FormatOptions): Sarif.Fix {
  return {
    description: { text: literal(description) },
    artifactChanges: groupBy(edits, ({ location }) => location.file).map((own) => ({
      artifactLocation: artifactOf(own[0].location, options),
      replacements: own.map(({ location, text }) => ({ deletedRegion: regionOf(location), insertedContent: { text } })),
    })),
  };
}

function artifactOf(location: Location, options: FormatOptions): Sarif.ArtifactLocation {
  return { uri: uriFromRoot(location, options), uriBaseId: '%SRCROOT%' };
}

function regionOf({ line, column, endLine, endColumn }: Location): Sarif.Region {
  return { startLine: line, startColumn: column, endLine, endColumn };
}

function messageOf(lines: readonly string[], location: Location): { text: string } {
  const where = location.revision === undefined ? [] : [`At ${fileAndLine(location)}`];
  const isLinkLike = lines.some((line) => line.includes(']('));
  return { text: [...lines, ...where].map((line) => literal(line, isLinkLike)).join('\n') };
}

/** In a SARIF message, braces mark an argument and brackets a link. */
function literal(text: string, escapesBrackets = text.includes('](')): string {
  const doubled = printable(text).replace(/[{}]/g, '$&$&');
  return escapesBrackets ? doubled.replace(/[[\]\\]/g, '\\$&') : doubled;
}
