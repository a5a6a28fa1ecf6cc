import { groupBy } from '../group-by.js';
import type { Location } from '../report.js';
import { html, type Markup } from './markup.js';
import { placeLink, type Sources } from './sources.js';

export interface Mark {
  readonly location: Location;
  readonly label?: string;
}

/** A minified template is one line of megabytes. */
const kept = { before: 80, marked: 240, after: 80 };

/** The marked lines, file by file; the first mark is the primary one. No other line is shown, as it might hold a secret. */
export function sourceExcerpt(marks: readonly Mark[], sources: Sources): Markup[] {
  return groupBy(marks, ({ location }) => `${location.revision}:${location.file}`).map((inFile) => {
    const lines = inFile
      .toSorted((a, b) => a.location.line - b.location.line)
      .map((mark) => markedLine(mark, mark === marks[0], sources));
    return html`<figure class="excerpt"><figcaption>${placeLink(inFile[0].location, sources)}</figcaption>${lines}</figure>`;
  });
}

function markedLine({ location, label }: Mark, isPrimary: boolean, sources: Sources): Markup | undefined {
  const text = sources.readLine(location)?.trimEnd();
  if (!text && !label) return undefined;
  return html`<div class="line ${isPrimary ? 'primary' : 'related'}"><span class="number">${location.line}</span><div>
    ${text && highlight(text, location)}${label && html`<p class="label">${label}</p>`}</div></div>`;
}

/** A mark of several lines ends with its first. */
function highlight(text: string, { line, column, endLine, endColumn }: Location): Markup {
  const from = Math.min(column - 1, text.length);
  const to = endLine > line ? text.length : Math.min(text.length, Math.max(from, endColumn - 1));
  const start = Math.max(0, from - kept.before);
  const cut = (first: number, last: number, room: number): string =>
    text.slice(first, Math.min(last, first + room)).replaceAll('\t', ' ') + (last - first > room ? '…' : '');
  const before = (start > 0 ? '…' : '') + cut(start, from, kept.before).trimStart();
  return html`<code>${before}<mark>${cut(from, to, kept.marked)}</mark>${cut(to, text.length, kept.after)}</code>`;
}
