import type { RulePage } from './rule.js';

const EVIDENCE = 'The answers are those of [`can-i` and `who-can`](../who-can.md), for the deployments as configured.';

const configuration = (statement: readonly string[]): string => `{
  "formatVersion": 1,
  "statements": [
    {
      ${statement.join(',\n      ')}
    }
  ]
}`;

const binding = (role: string, subject: string): string => `apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: support
  namespace: prod
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: ${role}
subjects:
  - kind: Group
    name: ${subject}
`;

const secrets = (question: string): string =>
  configuration([
    '"name": "prod-secrets"',
    `"never": { "can": "${question}", "namespace": "prod" }`,
    '"except": [{ "group": "sre" }]',
  ]);

const logs = configuration([
  '"name": "support-reads-logs"',
  '"always": { "can": "get pods", "subresource": "log", "namespace": "prod" }',
  '"who": { "group": "support" }',
]);

export const forbiddenAccess: RulePage = {
  id: 'forbidden-access',
  summary: 'Someone has access that a `never` statement of the configuration rules out.',
  severity: 'error',
  when: 'silent',
  cause:
    'A grant, a binding or a bridge between Azure and the cluster gives what a [statement](../statements.md) forbids. The finding marks the first step of the chain, and lists the others. Here, `edit` includes reading secrets.',
  cure: 'Give a narrower role or scope, or add the principal to `except`. A grant that is already deployed must be deleted too.',
  fine: [
    'Anything, in a project without statements.',
    "Kubernetes' own bindings, unless the statement has `who` or your code changes what they give.",
    'Access that a deny assignment blocks, in a statement about an action.',
    'A grant that the configured parameters switch off.',
  ],
  evidence: EVIDENCE,
  example: () => ({
    bad: { 'rbac.yaml': binding('edit', 'support'), 'grantplan.json': secrets('get secrets') },
    good: { 'rbac.yaml': binding('view', 'support'), 'grantplan.json': secrets('get secrets') },
  }),
};

export const requiredAccessMissing: RulePage = {
  id: 'required-access-missing',
  summary: 'Someone lacks access that an `always` statement of the configuration requires.',
  severity: 'error',
  when: 'silent',
  cause:
    'Nothing in the deployments or their state gives what a [statement](../statements.md) requires, or a deny assignment blocks it. If the access hangs on something unknown, the finding is a warning.',
  cure: 'Grant the access. If it is granted outside your code, give the deployment a `state` that shows it.',
  fine: ['Access that comes from a wider scope, a federated credential or an AKS role.'],
  evidence: EVIDENCE,
  example: () => ({
    bad: { 'rbac.yaml': binding('view', 'helpdesk'), 'grantplan.json': logs },
    good: { 'rbac.yaml': binding('view', 'support'), 'grantplan.json': logs },
  }),
};

export const undecidedStatement: RulePage = {
  id: 'undecided-statement',
  summary: 'A statement of the configuration cannot be shown to hold.',
  severity: 'warning',
  when: 'silent',
  cause:
    'The [statement](../statements.md) names a role, scope, namespace, verb or type that the input does not know, or has no entry to judge, or something unresolved could hide a breach. Breaches that can be seen are still reported. In a run of only some paths or deployments, what is not found is a note. So is a namespace that resembles none in the input, since it may be made elsewhere.',
  cure: 'Correct the word, resolve what is listed, or limit the statement with `deployments`.',
  fine: [
    'Something unresolved in a deployment that the statement is not about.',
    'A grant of a role without a definition. That is a [forbidden-access](forbidden-access.md) warning at the grant.',
  ],
  evidence: EVIDENCE,
  example: () => ({
    bad: { 'rbac.yaml': binding('view', 'support'), 'grantplan.json': secrets('get secerts') },
    good: { 'rbac.yaml': binding('view', 'support'), 'grantplan.json': secrets('get secrets') },
  }),
};

export const statementRules: readonly RulePage[] = [forbiddenAccess, requiredAccessMissing, undecidedStatement];
