import { join } from 'node:path';
import type { FileSystem } from '../source/file-system.js';
import { openRevision } from './git-file-system.js';
import { GitRepository } from './git-repository.js';
import { sameBytes, unlessUnreadable } from './reading.js';

export interface ChangedFiles {
  /** Absolute. */
  readonly paths: readonly string[];
  /** The revisions in which they are as they were. There is none if the files were only named. */
  readonly revisions: readonly FileSystem[];
}

/** The files that differ from a revision, whether committed, staged, edited, new or deleted. */
export function changedSince(written: string, folder: string, files: FileSystem): ChangedFiles {
  const repository = new GitRepository(folder);
  const revision = openRevision(written, folder, files);
  const isSame = (path: string): boolean | undefined =>
    unlessUnreadable(() => sameBytes(revision.readBytes(path), files.readBytes(path)));
  const suspects = repository.suspectsSince(revision.commit).map((name) => join(repository.root, name));
  return { paths: suspects.filter((path) => !isSame(path)), revisions: [revision] };
}

/** The named files, and those of the last commit that are gone. */
export function withDeletedFiles(named: readonly string[], folder: string, files: FileSystem): ChangedFiles {
  const repository = new GitRepository(folder);
  const paths = [...named, ...repository.deletedSinceHead().map((name) => join(repository.root, name))];
  // A new repository has no commit yet.
  const head = paths.length > 0 ? unlessUnreadable(() => openRevision('HEAD', folder, files)) : undefined;
  return { paths, revisions: head ? [head] : [] };
}
