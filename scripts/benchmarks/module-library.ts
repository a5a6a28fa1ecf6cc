// Checks every test of Azure Verified Modules, beside the official compiler's batch modes on a sample of them.
import { atLeast, atMost, grantplan, run, type Scenario, type Subject } from '../lib/benchmark.js';
import { compilerFor, compilerVersion } from '../lib/benchmark-compiler.js';
import { scratchFolder } from '../lib/clone.js';
import { fail } from '../lib/fail.js';
import { findPaths } from '../lib/project.js';

const expected = { entries: 935, leastGrants: 2490 };
/** Key Vault, Kubernetes configuration and Kusto. */
const samplePattern = 'avm/res/k*/**/main.test.bicep';

export const scenario: Scenario = (bench) => {
  const folder = bench.checkout('Azure/bicep-registry-modules', '9f9ea1a');
  const tests = findPaths(folder, /^avm\/.*\/main\.test\.bicep$/);
  const sample = tests.filter((path) => path.startsWith('avm/res/k'));
  const check = (paths: readonly string[], ...options: string[]): Subject => {
    const args = ['check', ...paths, '--module-cache', bench.settings.moduleCache, '--format', 'json', ...options];
    return grantplan(args, ['grantplan check', ...options, `(${paths.length} tests)`].join(' '));
  };
  const [alone, shared] = ['1', '2'].map((threads) => run(check(tests, '--workers', threads), folder).stdout);
  if (alone !== shared) fail('The report depends on the number of threads.');
  const entries: { grants: unknown[] }[] = JSON.parse(alone ?? '').entries;
  const grants = entries.flatMap((entry) => entry.grants).length;
  if (entries.length !== expected.entries || grants < expected.leastGrants)
    fail(`grantplan found ${grants} grants in ${entries.length} entries.`);

  const bicep = compilerFor(bench);
  const batch = ['--no-restore', '--pattern', samplePattern];
  const { all, build, lint } = bench.measure(
    {
      all: check(tests),
      alone: check(tests, '--workers', '1'),
      sample: check(sample),
      build: bicep(`build --pattern (${sample.length} tests)`, ['build', ...batch, '--outdir', scratchFolder()]),
      lint: bicep(`lint --pattern (${sample.length} tests)`, ['lint', ...batch]),
    },
    folder,
    3,
  );
  const perTest = Math.min(build.milliseconds, lint.milliseconds) / sample.length;
  return [
    atLeast(100, (perTest * tests.length) / all.milliseconds, `times faster than ${compilerVersion()}, test for test`),
    atMost(300, all.nodeStarts, 'bare Node starts'),
    atMost(1500, all.megabytes, 'MB'),
  ];
};
