import { type Annotation, formatCommands } from './annotations.js';
import type { FormatOptions } from './format-options.js';
import type { Report } from './report.js';

/** Logging commands, which Azure Pipelines lists on the page of a run. */
export function formatAzurePipelines(report: Report, options: FormatOptions): string {
  return formatCommands(report, options, command);
}

function command({ level, code, file, location, lines }: Annotation): string {
  const where =
    file === undefined ? {} : { sourcepath: file, linenumber: location.line, columnnumber: location.column };
  // The agent knows only errors and warnings.
  const properties = { type: level === 'error' ? 'error' : 'warning', ...where, code };
  const written = Object.entries(properties).map(([name, value]) => `${name}=${escaped(String(value), /[%;\]]/g)};`);
  const message = (level === 'note' ? 'Note: ' : '') + lines.join('\n');
  return `##vso[task.logissue ${written.join('')}]${escaped(message, /[%\n]/g)}`;
}

function escaped(text: string, special: RegExp): string {
  return text.replace(special, (character) => (character === '%' ? '%AZP25' : encodeURIComponent(character)));
}
