// Runs the built command line with the given arguments, and saves the bytecode of every function that this reached.
import { renameSync, writeFileSync } from 'node:fs';
import v8 from 'node:v8';
import { cachePathOf, runScript } from '../bin/launch.cjs';

// Bytecode is read under the engine's default flags, so it must be saved under them too.
v8.setFlagsFromString = () => undefined;
const script = runScript('cli');
process.on('exit', () => {
  const draft = `${cachePathOf('cli')}.${process.pid}`;
  writeFileSync(draft, script.createCachedData());
  renameSync(draft, cachePathOf('cli'));
});
