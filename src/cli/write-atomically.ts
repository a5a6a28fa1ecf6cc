import { randomUUID } from 'node:crypto';
import {
  accessSync,
  closeSync,
  constants,
  fchmodSync,
  fchownSync,
  fsyncSync,
  linkSync,
  openSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import type { FileChange } from '../source/edit.js';
import { InputError } from '../source/problem.js';
import { SourceFile } from '../source/source-file.js';
import { uninterrupted } from './interrupt.js';
import { systemCause } from './system-error.js';

interface Replacement extends FileChange {
  /** The file itself, where `path` is a link. */
  readonly target: string;
  readonly draft: string;
  readonly backup: string;
}

/** Replaces every file or none. Throws an InputError that points at the file that could not be written. */
export function writeAtomically(changes: readonly FileChange[]): void {
  const replacements = plan(changes);
  uninterrupted(() => replaceAll(replacements));
}

function replaceAll(replacements: readonly Replacement[]): void {
  const leftovers = new Set(replacements.flatMap(({ draft, backup }) => [draft, backup]));
  const replaced: Replacement[] = [];
  try {
    for (const one of replacements) onFile(one.path, () => stage(one));
    // Checked last, so that an editor has the least time to save in between.
    for (const one of replacements) onFile(one.path, () => checkUnchanged(one));
    for (const one of replacements) {
      onFile(one.path, () => renameSync(one.draft, one.target));
      replaced.push(one);
    }
  } catch (error) {
    const stuck = replaced.filter(({ backup, target }) => !succeeds(() => renameSync(backup, target)));
    for (const { backup } of stuck) leftovers.delete(backup);
    if (!(error instanceof InputError)) throw error;
    const outcome = stuck.map(({ target, backup }) => `${target} was changed, and its old content is in ${backup}`);
    throw new InputError(`${error.message}; ${outcome.join('; ') || 'no file was changed'}`, error.span);
  } finally {
    for (const path of leftovers) succeeds(() => rmSync(path, { force: true }));
  }
}

function plan(changes: readonly FileChange[]): Replacement[] {
  const byTarget = new Map<string, Replacement>();
  for (const change of changes.filter(({ before, after }) => Buffer.compare(before, after) !== 0)) {
    onFile(change.path, () => {
      const target = realpathSync.native(change.path);
      const other = byTarget.get(target);
      if (other && Buffer.compare(other.after, change.after) !== 0) {
        throw new Error(`it is the same file as ${other.path}, which gets other edits`);
      }
      const stem = join(dirname(target), `.grantplan-${randomUUID()}`);
      byTarget.set(target, { ...change, target, draft: `${stem}.new`, backup: `${stem}.old` });
    });
  }
  return [...byTarget.values()];
}

/** Takes all the space that is needed, so that what follows, undoing included, is only renames. */
function stage({ target, draft, backup, before, after }: Replacement): void {
  // A rename would replace even a read-only file.
  accessSync(target, constants.W_OK);
  const stats = statSync(target);
  if (!stats.isFile()) throw new Error('it is not a regular file');
  create(draft, after, stats);
  if (!succeeds(() => linkSync(target, backup))) create(backup, before, stats);
}

function checkUnchanged({ target, before }: Replacement): void {
  if (!readFileSync(target).equals(before)) throw new Error('it has changed since it was read');
}

function create(path: string, content: Uint8Array, like: Stats): void {
  const descriptor = openSync(path, 'wx', like.mode & 0o777);
  try {
    writeFileSync(descriptor, content);
    // Only root may give a file away, and some file systems have no modes.
    succeeds(() => fchownSync(descriptor, like.uid, like.gid));
    succeeds(() => fchmodSync(descriptor, like.mode & 0o7777));
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function onFile(path: string, action: () => void): void {
  try {
    action();
  } catch (error) {
    throw new InputError(`cannot write the file: ${systemCause(error)}`, new SourceFile(path, '').span(0, 0));
  }
}

function succeeds(action: () => void): boolean {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}
