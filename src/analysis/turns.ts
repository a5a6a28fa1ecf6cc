import type { World } from '../access/world.js';
import type { ResourceInstance } from '../evaluate/deployment/resource-instance.js';
import { spanKey } from '../source/source-file.js';

/** How many grants each declaration makes, by the way to it. */
export type Turns = ReadonlyMap<string, number>;

/** The declaration and the calls that lead to it. It is the same in every pass. */
export function wayTo(instance: ResourceInstance): string {
  return [...instance.callers, instance].map(({ declaration }) => spanKey(declaration.span)).join('\n');
}

export function turnsIn({ grants }: World): Turns {
  const turns = new Map<string, number>();
  for (const way of grants.map(({ instance }) => wayTo(instance))) turns.set(way, (turns.get(way) ?? 0) + 1);
  return turns;
}
