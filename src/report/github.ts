import { type Annotation, formatCommands } from './annotations.js';
import type { FormatOptions } from './format-options.js';
import type { Report } from './report.js';

// GitHub shows ten annotations of each kind, so what is unresolved must not crowd out the warnings.
const commands = { error: 'error', warning: 'warning', note: 'notice', unresolved: 'notice' } as const;

/** Workflow commands, which GitHub Actions shows beside the code. */
export function formatGitHub(report: Report, options: FormatOptions): string {
  return formatCommands(report, options, command);
}

function command({ level, code, file, location, lines }: Annotation): string {
  const { line, endLine, column, endColumn } = location;
  // The runner takes columns only within one line.
  const columns = line === endLine ? { col: column, endColumn } : {};
  const properties = { ...(file === undefined ? {} : { file, line, endLine, ...columns }), title: `grantplan ${code}` };
  const written = Object.entries(properties).map(
    ([name, value]) => `${name}=${String(value).replace(/[%:,]/g, encodeURIComponent)}`,
  );
  return `::${commands[level]} ${written.join(',')}::${lines.join('\n').replace(/[%\n]/g, encodeURIComponent)}`;
}
