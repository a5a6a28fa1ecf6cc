// Holds seeded random expressions against ARM's own evaluator, and fails on a disagreement. Needs the .NET 10 SDK.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Random, seeds } from '../tests/soundness/random.js';
import { bicepEnvironment } from './lib/bicep-install.js';
import { planOrFail } from './lib/built-cli.js';
import { scratchFolder, writeFile } from './lib/clone.js';
import { markdownTable } from './lib/markdown.js';
import { projectPath } from './lib/project.js';
import { randomExpression } from './lib/random-expressions.js';

type Answer = { readonly value: unknown } | { readonly error: string } | undefined;

const batchSize = 2000;
const expressions = seeds(Number(process.argv[2] ?? 20_000)).map((seed) => `[${randomExpression(new Random(seed))}]`);

function theirAnswers(): Answer[] {
  const output = execFileSync('dotnet', ['run', projectPath('scripts/evaluate-expressions.cs')], {
    input: expressions.map((expression) => `${JSON.stringify(expression)}\n`).join(''),
    env: bicepEnvironment,
    encoding: 'utf8',
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  return output.split('\n').flatMap((line) => (line.startsWith('{') ? JSON.parse(line) : []));
}

/** Each expression is an output on a line of its own, which is how a finding is traced to it. */
function ourAnswers(batch: readonly string[], folder: string): Answer[] {
  const schema = 'https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#';
  const outputs = batch.map((value, at) => `"o${at}": ${JSON.stringify({ type: 'object', value })}`);
  writeFile(
    join(folder, 'main.json'),
    `{"$schema": "${schema}", "resources": [], "outputs": {\n${outputs.join(',\n')}}}`,
  );
  const { entries, findings } = planOrFail(['main.json'], folder);
  const errors = new Map(findings.map(({ location, message }) => [location.line - 2, message]));
  return batch.map((_, at) => {
    const [value, error] = [entries[0]?.outputs?.[`o${at}`], errors.get(at)];
    if (error !== undefined) return { error };
    return JSON.stringify(value)?.includes('"$unknown"') === false ? { value } : undefined;
  });
}

function verdictOf(theirs: Answer, ours: Answer): string {
  if (!ours) return 'Left unknown';
  if (theirs && 'error' in theirs && 'error' in ours) return 'Both reject it';
  return isDeepStrictEqual(theirs, ours) ? 'Same value' : 'Disagreements';
}

const theirs = theirAnswers();
const folder = scratchFolder();
const counts = new Map(['Same value', 'Both reject it', 'Left unknown', 'Disagreements'].map((name) => [name, 0]));
for (let start = 0; start < expressions.length; start += batchSize) {
  for (const [offset, ours] of ourAnswers(expressions.slice(start, start + batchSize), folder).entries()) {
    const at = start + offset;
    const verdict = verdictOf(theirs[at], ours);
    counts.set(verdict, (counts.get(verdict) ?? 0) + 1);
    if (verdict === 'Disagreements') console.error(JSON.stringify({ of: expressions[at], theirs: theirs[at], ours }));
  }
}
console.log(markdownTable(['Total', 'Count'], [['Expressions', expressions.length], ...counts]));
if (counts.get('Disagreements') !== 0) process.exitCode = 1;
