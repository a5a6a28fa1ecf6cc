import { groupBy } from '../../group-by.js';
import type { Column } from '../page-data.js';
import type { Row } from './rows.js';

/** A box of the map. Its place and height are in lines. */
export interface Box {
  readonly column: Column;
  readonly rows: readonly [Row, ...Row[]];
  readonly top: number;
  readonly height: number;
}

export interface Layout extends Readonly<Record<Column, readonly Box[]>> {
  readonly height: number;
}

type Groups = readonly (readonly Row[])[];

const linesPerPage = 14;
const linksPerPage = 32;

// A role has a box in each scope. Were it shared, A → Reader → X and B → Reader → Y would also draw A → Reader → Y.
export const roleKey = ({ role, scope }: Row): string => `${role.key} ${scope.key}`;

export const linkKey = (row: Row): string => `${row.principal.key} ${roleKey(row)}`;

/** Cuts the grants, in order, into maps that are small enough to follow by eye. */
export function paginate(rows: readonly Row[]): Row[][] {
  const pages: Row[][] = [];
  const limits = [
    { keyOf: (row: Row) => row.principal.key, most: linesPerPage, seen: new Set<string>() },
    { keyOf: roleKey, most: linesPerPage, seen: new Set<string>() },
    { keyOf: linkKey, most: linksPerPage, seen: new Set<string>() },
  ];
  for (const row of rows) {
    if (pages.length === 0 || limits.some(({ keyOf, most, seen }) => seen.size === most && !seen.has(keyOf(row)))) {
      pages.push([]);
      for (const { seen } of limits) seen.clear();
    }
    for (const { keyOf, seen } of limits) seen.add(keyOf(row));
    pages.at(-1)?.push(row);
  }
  return pages;
}

/** Each scope spans its roles, and each principal sits as near to its roles as the others allow. */
export function layOut(rows: readonly Row[]): Layout {
  const byScope = untangle(rows);
  const roles = groupBy(byScope, roleKey);
  const principals = groupBy(byScope, ({ principal }) => principal);
  const height = Math.max(roles.length, principals.length);

  const pitch = height / roles.length;
  const role = roles.map(
    (group, index): Box => ({ column: 'role', rows: group, top: (index + 0.5) * pitch - 0.5, height: 1 }),
  );
  const tops = new Map(role.flatMap((box) => box.rows.map((row) => [row, box.top])));
  const topOf = (row: Row | undefined): number => tops.get(row as Row) ?? 0;
  const wishes = principals
    .map((group) => ({ rows: group, wish: group.reduce((sum, row) => sum + topOf(row), 0) / group.length }))
    .sort((a, b) => a.wish - b.wish);
  const scope = groupBy(byScope, (row) => row.scope).map((group): Box => {
    const top = topOf(group[0]);
    return { column: 'scope', rows: group, top, height: topOf(group.at(-1)) - top + 1 };
  });
  return { height, principal: settle(wishes, height), role, scope };
}

/** The order of the roles in which the fewest lines cross, of those reached with each principal at the top. */
function untangle(rows: readonly Row[]): readonly Row[] {
  const principals = groupBy(rows, ({ principal }) => principal);
  const attempts = principals.map((_, first) =>
    sweep(rows, [...principals.slice(first), ...principals.slice(0, first)]),
  );
  return attempts.reduce((best, attempt) => (attempt.crossings < best.crossings ? attempt : best)).roles.flat();
}

/** Orders scopes, and the roles in each, by where their principals are, and then those by their roles. */
function sweep(rows: readonly Row[], start: Groups): { roles: Groups; crossings: number } {
  let [principals, roles]: [Groups, Groups] = [start, []];
  for (let round = 0; round < 3; round++) {
    const places = placesOf(principals);
    const scopes = byMeanPlace(
      groupBy(rows, ({ scope }) => scope),
      places,
    );
    roles = scopes.flatMap((inScope) => byMeanPlace(groupBy(inScope, roleKey), places));
    principals = byMeanPlace(principals, placesOf(roles));
  }
  const [left, right] = [placesOf(principals), placesOf(roles)];
  const lines = groupBy(rows, linkKey).map(([row]) => ({ from: left(row), to: right(row) }));
  const crossings = lines.flatMap((a) => lines.filter((b) => a.from < b.from && a.to > b.to)).length;
  return { roles, crossings };
}

function placesOf(groups: Groups): (row: Row) => number {
  const places = new Map(groups.flatMap((group, place) => group.map((row) => [row, place])));
  return (row) => places.get(row) ?? 0;
}

function byMeanPlace(groups: Groups, placeOf: (row: Row) => number): Groups {
  return groups
    .map((group) => ({ group, place: group.reduce((sum, row) => sum + placeOf(row), 0) / group.length }))
    .sort((a, b) => a.place - b.place)
    .map(({ group }) => group);
}

/** Puts principals on the lines that they wish for, moved just enough not to overlap or leave the map. */
function settle(wishes: readonly { rows: Box['rows']; wish: number }[], height: number): Box[] {
  let free = 0;
  return wishes.map(({ rows, wish }, index) => {
    const top = Math.min(Math.max(wish, free), height - (wishes.length - index));
    free = top + 1;
    return { column: 'principal', rows, top, height: 1 };
  });
}
