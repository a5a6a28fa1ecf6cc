import { resolve } from 'node:path';
import { ChangedFiles } from '../inputs/changed-files.js';
import type { Inputs } from '../inputs/inputs.js';
import { InputError } from '../source/problem.js';
import type { DivisionFlags } from './division-options.js';
import type { Host } from './host.js';

/** The files of `--changed` and `--affected-by` together. Undefined without either. */
export function namedChange(
  flags: DivisionFlags,
  inputs: Inputs,
  { workingFolder, files }: Host,
): string[] | undefined {
  const { changed, withDeleted, affectedBy } = flags;
  if (withDeleted && !affectedBy) throw new InputError('--with-deleted needs --affected-by, as the last option');
  // An unset shell variable would otherwise pass for a change that reaches nothing.
  if (affectedBy === true && !withDeleted) throw new InputError('--affected-by needs at least one file');
  const named = affectedBy === true ? [] : affectedBy?.map((path) => resolve(workingFolder, path));
  if (changed === undefined && !withDeleted) return named;
  const git = new ChangedFiles(workingFolder, files, (revision) => inputs.workspace(revision));
  return [
    ...(changed === undefined ? [] : git.since(changed)),
    ...(withDeleted ? git.deleted() : []),
    ...(named ?? []),
  ];
}
