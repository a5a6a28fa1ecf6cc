import { rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { OLD, onDisk, reportOf, said } from '../upgrade/support.js';
import { armTemplate } from '../workspace/support.js';
import { commit, git, temporaryFolder, temporaryRepository, write } from './temporary-repository.js';

const calls = (path: string): string => `module m '${path}' = { name: 'm', params: { teamId: 'a' } }`;
const role = (name: string): string =>
  `apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata: {name: ${name}}\n`;
const link = {
  type: 'Microsoft.Resources/deployments',
  name: 'd',
  properties: { templateLink: { relativePath: 'in.json' } },
};

const FILES = {
  'a.bicep': calls('modules/outer.bicep'),
  'a.bicepparam': "using 'a.bicep'",
  'b.bicep': `${calls('modules/inner.bicep')}\noutput data object = loadJsonContent('data/b.json')`,
  'c.bicep': "import { name } from 'names.bicep'\noutput o string = name",
  'names.bicep': "@export()\nvar name = 'x'",
  'modules/outer.bicep': `param teamId string\n${calls('inner.bicep')}`,
  'modules/inner.bicep': OLD,
  'data/b.json': '{}',
  'arm/main.json': armTemplate({ resources: [link] }),
  'arm/in.json': armTemplate({}),
  'base/kustomization.yaml': 'resources: [role.yaml]',
  'base/role.yaml': role('one'),
  'dev/kustomization.yaml': 'resources: [../base]',
  'other/kustomization.yaml': 'resources: [role.yaml]',
  'other/role.yaml': role('two'),
  'README.md': '',
};
const ALL = [
  'a.bicepparam',
  'arm/main.json',
  'b.bicep',
  'c.bicep',
  'dev/kustomization.yaml',
  'other/kustomization.yaml',
];

async function checked(options: string, folder: string): Promise<string[]> {
  return reportOf(await onDisk(`check --format json ${options}`, folder)).entries.map(({ path }) => path);
}

test.each([
  ['modules/inner.bicep', ['a.bicepparam', 'b.bicep']],
  ['modules/outer.bicep', ['a.bicepparam']],
  ['a.bicep', ['a.bicepparam']],
  ['names.bicep', ['c.bicep']],
  ['data/b.json', ['arm/main.json', 'b.bicep']],
  ['arm/in.json', ['arm/main.json']],
  ['base/role.yaml', ['dev/kustomization.yaml']],
  ['base/kustomization.yaml other/role.yaml', ['dev/kustomization.yaml', 'other/kustomization.yaml']],
  ['bicepconfig.json', ALL.slice(0, 4)],
  ['grantplan.json', ALL],
  ['README.md', []],
])('%s reaches %j', async (files, entries) => {
  expect(await checked(`--affected-by ${files}`, temporaryRepository(FILES))).toEqual(entries);
});

test('--changed sees what is committed, edited, new or deleted, and not what is only touched', async () => {
  const folder = temporaryRepository(FILES);
  utimesSync(join(folder, 'b.bicep'), 1, 1);
  expect(await checked('--changed HEAD', folder)).toEqual([]);
  write(folder, { 'names.bicep': "@export()\nvar name = 'y'" });
  expect(await checked('--changed HEAD', folder)).toEqual(['c.bicep']);
  commit(folder);
  write(folder, { 'new.bicep': OLD });
  expect(await checked('--changed HEAD~1', folder)).toEqual(['c.bicep', 'new.bicep']);
  rmSync(join(folder, 'modules/outer.bicep'));
  const broken = await onDisk('check --changed HEAD', folder);
  expect([broken.status, said(broken)]).toEqual([2, expect.stringContaining('no such file: modules/outer.bicep')]);
});

test.each(['--with-deleted --affected-by', '--changed HEAD'])(
  'with %s, a deleted parameter file leads to its template',
  async (option) => {
    const folder = temporaryRepository(FILES);
    git(folder, 'rm', 'a.bicepparam');
    expect(await checked(option, folder)).toEqual(['a.bicep']);
    expect(await checked(`${option} --affected-by names.bicep`, folder)).toEqual(['a.bicep', 'c.bicep']);
  },
);

test('--with-deleted leads from a module that has moved to the entry that still names it', async () => {
  const folder = temporaryRepository(FILES);
  git(folder, 'mv', 'modules/outer.bicep', 'modules/renamed.bicep');
  const broken = await onDisk('check --with-deleted --affected-by', folder);
  expect([broken.status, said(broken)]).toEqual([2, expect.stringContaining('no such file: modules/outer.bicep')]);
});

test('--with-deleted reads no entry if no file is named or deleted, even before the first commit', async () => {
  const folder = temporaryFolder({ 'main.bicep': 'not Bicep' });
  git(folder, 'init');
  const outcome = await onDisk('check --with-deleted --affected-by', folder);
  expect([outcome.status, said(outcome)]).toEqual([0, expect.stringContaining('no entry was read')]);
});

test.each(['text', 'markdown', 'html'])('the %s report says how many entries were left out', async (format) => {
  const { status, stdout } = await onDisk(`check --changed HEAD --format ${format}`, temporaryRepository(FILES));
  expect([status, stdout]).toEqual([0, expect.stringContaining('6 other entries were not part of this run')]);
});

test.each([
  ['--changed nowhere', "'nowhere' is not a commit"],
  ['--affected-by', 'needs at least one file'],
  ['--with-deleted a.bicep', 'needs --affected-by'],
  ['--changed HEAD --from HEAD --fail-on-widening', 'needs every entry'],
])('%s is refused', async (options, cause) => {
  const outcome = await onDisk(`check ${options}`, temporaryRepository(FILES));
  expect([outcome.status, said(outcome)]).toEqual([2, expect.stringContaining(cause)]);
});
