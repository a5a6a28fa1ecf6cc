import type { Workload } from '../analysis/job.js';
import type { Project } from '../fix/project.js';
import type { FixOptions } from '../fix/proposal.js';
import type { Inputs } from '../inputs/inputs.js';
import type { Host } from './host.js';

/** The loaded inputs as something to fix. */
export function projectOf(
  inputs: Inputs,
  workload: Workload,
  { workingFolder }: Host,
  { allowRename = false, legacySwitch = false }: Partial<FixOptions> = {},
): Project {
  return {
    files: inputs.files,
    workingFolder,
    options: { allowRename, legacySwitch },
    read: (files) => (files === inputs.files ? workload : inputs.read(files)),
    isInModuleCache: (path) => inputs.isInModuleCache(path),
  };
}
