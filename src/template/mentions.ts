import type { Expression, ObjectExpression } from './expression.js';
import type { Resource, Template } from './template.js';

const byExpression = new WeakMap<Expression, ReadonlySet<Resource>>();

/** The resources and modules whose symbols a Bicep expression uses, also by way of variables. */
export function resourcesIn(expression: Expression, template: Template): ReadonlySet<Resource> {
  const known = byExpression.get(expression);
  if (known) return known;
  const found = new Set<Resource>();
  // Stored first, so that variables which refer to each other in a circle end.
  byExpression.set(expression, found);
  const pending = [expression];
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (next.kind === 'resource') found.add(next.resource);
    const variable = next.kind === 'variable' && !next.from ? template.variables.get(next.name) : undefined;
    for (const resource of variable ? resourcesIn(variable, template) : []) found.add(resource);
    for (const operand of operandsOf(next)) pending.push(operand);
  }
  return found;
}

/** What the compiler makes a Bicep resource wait for: every symbol that its declaration uses. */
export function resourcesUsedBy(resource: Resource, template: Template): Resource[] {
  const { name, parent, condition, loop, placement, body, module, dependsOn, enclosing } = resource;
  const source = loop && 'source' in loop ? loop.source : undefined;
  const expressions = [name, parent, condition, source, placement.scope, placement.dropped?.intended, body]
    .concat(module?.arguments, dependsOn)
    .filter((expression) => expression !== undefined);
  return [...(enclosing ? [enclosing] : []), ...expressions.flatMap((item) => [...resourcesIn(item, template)])];
}

function operandsOfObject({ properties }: ObjectExpression): Expression[] {
  const operands: Expression[] = [];
  for (const { key, value } of properties) operands.push(key, value);
  return operands;
}

export function operandsOf(expression: Expression): readonly Expression[] {
  switch (expression.kind) {
    case 'array':
      return expression.items;
    case 'object':
      return operandsOfObject(expression);
    case 'interpolation':
      return expression.parts;
    case 'call':
    case 'user-call':
      return expression.args;
    case 'access':
      return [expression.base, expression.key, ...(expression.safe ?? []).map(({ key }) => key)];
    case 'resource':
      return expression.index ? [expression.index] : [];
    case 'lambda':
      return [expression.body];
    case 'comprehension':
      return ['source' in expression.loop ? expression.loop.source : expression.loop.count, expression.body];
    default:
      return [];
  }
}
