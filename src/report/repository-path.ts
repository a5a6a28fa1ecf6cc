import { posix } from 'node:path';
import type { FormatOptions } from './format-options.js';
import type { Location } from './report.js';

type Options = Pick<FormatOptions, 'folderInRepository'>;

/** On Windows, no relative path leads to another drive or to a network share. */
const ELSEWHERE = /^(?:[a-z]:|\/)\//i;

/** CI services know a file by its path from the root, wherever the command ran. */
export function pathFromRoot({ file }: Location, { folderInRepository }: Options): string {
  return ELSEWHERE.test(file) ? file : posix.join(folderInRepository, file);
}

/** False for an older revision, the command line, standard input and files outside the repository. */
export function isInCheckout(location: Location, options: Options): boolean {
  if (location.revision !== undefined || /^<.*>$/.test(location.file)) return false;
  return !ELSEWHERE.test(location.file) && !pathFromRoot(location, options).startsWith('../');
}

/** A relative URI that is also safe inside a Markdown link. */
export function uriFromRoot(location: Location, options: Options): string {
  const percent = (byte: number): string => `%${byte.toString(16).toUpperCase().padStart(2, '0')}`;
  return pathFromRoot(location, options).replace(/[^\w./~-]+/g, (text) =>
    [...new TextEncoder().encode(text)].map(percent).join(''),
  );
}

/** Where the place can be browsed, if it can. */
export function addressOf(location: Location, options: Options & Pick<FormatOptions, 'sourceUrl'>): string | undefined {
  if (options.sourceUrl === undefined || !isInCheckout(location, options)) return undefined;
  return `${options.sourceUrl.replace(/\/$/, '')}/${uriFromRoot(location, options)}#L${location.line}`;
}
