import { furtherSteps, wideningsOf, wideningTitles } from './contents.js';
import type { Entry, Widening } from './report.js';
import { count, fileAndLine, hang, spaces, type Terminal, withSource } from './terminal.js';

export function formatWidenings(entries: readonly Entry[], terminal: Terminal): string[] {
  const widenings = wideningsOf(entries);
  if (widenings.length === 0) return [];
  const { paint } = terminal;
  return [
    paint.bold(paint.yellow(`This change widens access in ${count(widenings.length, 'way')}:`)),
    ...widenings.flatMap((widening) => ['', ...formatWidening(widening, terminal)]),
  ];
}

function formatWidening(widening: Widening, terminal: Terminal): string[] {
  const { kind, message, location, onlyIf } = widening;
  const { paint, width } = terminal;
  const path = furtherSteps(widening).flatMap((step, at) => {
    const marker = kind === 'escalation' ? `${at + 1}. ` : '> ';
    return withSource(hang(spaces(4) + marker, 4 + marker.length, step.message, width), step.location, terminal);
  });
  return [
    ...hang(`  ${paint.yellow('^')} `, 4, `${wideningTitles[kind]}: ${message}`, width, paint.bold),
    `${spaces(4)}${paint.dim(`--> ${fileAndLine(location)}`)}`,
    ...path,
    ...(onlyIf === undefined ? [] : hang(`${spaces(4)}${paint.yellow('only if')} `, 12, onlyIf, width)),
  ];
}
