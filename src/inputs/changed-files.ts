import { join } from 'node:path';
import type { FileSystem } from '../source/file-system.js';
import { formatByExtension } from '../workspace/paths.js';
import type { Workspace } from '../workspace/workspace.js';
import { openRevision } from './git-file-system.js';
import { GitRepository } from './git-repository.js';
import { sameBytes, unlessUnreadable } from './reading.js';

/** Asks git what has changed in the repository that holds a folder. */
export class ChangedFiles {
  private readonly repository: GitRepository;

  constructor(
    private readonly folder: string,
    private readonly files: FileSystem,
    private readonly openWorkspace: (files: FileSystem) => Workspace,
  ) {
    this.repository = new GitRepository(folder);
  }

  /** The files that differ from a revision, whether committed, staged, edited, new or deleted. */
  since(written: string): string[] {
    const revision = openRevision(written, this.folder, this.files);
    const isSame = (path: string): boolean | undefined =>
      unlessUnreadable(() => sameBytes(revision.readBytes(path), this.files.readBytes(path)));
    const changed = this.absolute(this.repository.suspectsSince(revision.commit)).filter((path) => !isSame(path));
    return [...changed, ...this.templatesLeft(changed, revision)];
  }

  /** The files of the last commit that are gone. */
  deleted(): string[] {
    const paths = this.absolute(this.repository.deletedSinceHead());
    return paths.length === 0
      ? []
      : [...paths, ...this.templatesLeft(paths, openRevision('HEAD', this.folder, this.files))];
  }

  /** A template that has lost its parameter file is deployed with other values, and no longer names that file. */
  private templatesLeft(paths: readonly string[], revision: FileSystem): string[] {
    const workspace = this.openWorkspace(revision);
    return paths
      .filter((path) => formatByExtension(path) !== undefined && this.files.kindOf(path) === undefined)
      .flatMap((path) => {
        const document = workspace.documents.at(path);
        const template = document.kind === 'parameters' ? workspace.templateOf(document.parameters) : undefined;
        return template && !('reason' in template) ? template.file.path : [];
      });
  }

  private absolute(names: readonly string[]): string[] {
    return names.map((name) => join(this.repository.root, name));
  }
}
