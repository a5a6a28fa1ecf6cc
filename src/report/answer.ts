import type { AnswerReport, ReportedChain, ReportedPrincipal } from './answer-report.js';
import { count, fileAndLine, hang, paragraphs, printable, type Terminal, withSource } from './terminal.js';

export interface AnswerStyle {
  readonly command: 'can-i' | 'who-can' | 'list';
  /** Show the chains that start at a built-in binding, instead of only their principals. */
  readonly withBuiltIn: boolean;
  readonly terminal: Terminal;
}

export function formatAnswer(report: AnswerReport, { command, withBuiltIn, terminal }: AnswerStyle): string {
  const { answer, principals, hints, unresolved } = report;
  const { paint, width } = terminal;
  const isFolded = ({ chains }: ReportedPrincipal): boolean =>
    command !== 'can-i' && !withBuiltIn && chains.every(({ isBuiltIn }) => isBuiltIn);
  const folded = principals.filter(isFolded).map(({ name }) => name);
  const colours = { yes: paint.green, no: paint.red, unknown: paint.yellow };
  return paragraphs([
    answer === undefined ? [] : [paint.bold(colours[answer](answer))],
    ...principals.filter((one) => !isFolded(one)).map((one) => principalLines(one, terminal)),
    folded.length === 0 ? [] : hang('Built in: ', 10, `${folded.join(', ')} (--built-in shows how)`, width),
    hints.flatMap((hint) => hang(`${paint.cyan('hint')}: `, 6, hint, width)),
    unresolved.length === 0
      ? []
      : [
          paint.bold('Not analysed, and may hide a grant:'),
          ...unresolved.flatMap(({ location, reason }) => hang('  ', 2, `${fileAndLine(location)}: ${reason}`, width)),
        ],
    command === 'can-i' ? [] : [summary(report, command)],
  ]);
}

function principalLines({ name, type, id, answer, chains }: ReportedPrincipal, terminal: Terminal): string[] {
  const { paint } = terminal;
  const details = [type, id === name ? undefined : id].filter(Boolean).join(' ');
  const mark = { yes: '', no: paint.red('  denied'), unknown: paint.yellow('  perhaps') }[answer];
  const title = paint.bold(printable(name)) + (details && paint.dim(` (${printable(details)})`)) + mark;
  return [title, ...chains.flatMap((chain) => chainLines(chain, terminal))];
}

function chainLines({ steps, onlyIf, permissions }: ReportedChain, terminal: Terminal): string[] {
  const { paint, width } = terminal;
  const lines = steps.flatMap(({ text, location }, at) => {
    const wrapped = at === 0 ? hang('  ', 2, text, width) : hang('    > ', 6, text, width);
    return withSource(wrapped, location, terminal);
  });
  const listed = permissions === null ? ["the role's definition is not in the input"] : (permissions ?? []);
  return [
    ...lines,
    ...onlyIf.flatMap((condition) => hang(`    ${paint.yellow('only if')} `, 12, condition, width)),
    ...listed.flatMap((permission) => hang('      - ', 8, permission, width)),
  ];
}

function summary({ principals, unresolved }: AnswerReport, command: AnswerStyle['command']): string {
  const rest = unresolved.length > 0 ? `, with ${count(unresolved.length, 'thing')} not analysed` : '';
  if (command === 'list') {
    const roles = principals.reduce((sum, { chains }) => sum + chains.length, 0);
    return `${roles === 0 ? 'No grant' : count(roles, 'grant')} in the input${rest}.`;
  }
  const those = (answer: ReportedPrincipal['answer']): number =>
    principals.filter((one) => one.answer === answer).length;
  const [sure, unsure] = [those('yes'), those('unknown')];
  if (sure + unsure === 0) return `Nobody in the input can${rest}.`;
  return `${count(sure, 'principal')} can${unsure > 0 ? `, and ${unsure} perhaps` : ''}${rest}.`;
}
