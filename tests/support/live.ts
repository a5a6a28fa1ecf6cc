import { SUBSCRIPTION } from './analyse.js';
import { READER } from './bicep.js';

export const READER_ID = READER;
export const GROUP_ID = `/subscriptions/${SUBSCRIPTION}/resourceGroups/rg-app`;

/** A GUID that a number stands for. */
export function guidOf(number: number): string {
  return `00000000-0000-4000-8000-${String(number).padStart(12, '0')}`;
}

/** Reader on the group, as `az role assignment list` writes it. */
export function liveRecord(name: string, principalId: string, changes: object = {}): object {
  return {
    name,
    scope: GROUP_ID,
    roleDefinitionId: `/subscriptions/${SUBSCRIPTION}/providers/Microsoft.Authorization/roleDefinitions/${READER_ID}`,
    principalId,
    principalName: 'Team',
    principalType: 'Group',
    ...changes,
  };
}

export function exportOf(...records: object[]): string {
  return JSON.stringify(records, null, 2);
}

/** Assignments in another group of the subscription. */
export function exportOfMany(count: number): string {
  const scope = `/subscriptions/${SUBSCRIPTION}/resourceGroups/rg-other`;
  return JSON.stringify(Array.from({ length: count }, (_, i) => liveRecord(guidOf(i), guidOf(i), { scope })));
}
