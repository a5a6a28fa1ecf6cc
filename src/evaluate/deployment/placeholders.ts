import type { Expression, Literal } from '../../template/expression.js';
import { knownText, type Piece, piecesToExpression } from '../../template/pieces.js';
import { splitTokens } from '../../template/tokens.js';

/** What a sample file leaves for its reader to fill in: `<subnet id>`, a GUID of x's, or `[a list of ranges]`. */
const BLANK = /(<[A-Za-z][\w .:/-]{1,80}>|\b[xyz]{8}(?:-[xyz]{4}){3}-[xyz]{12}\b|^\[[A-Za-z]+ [A-Za-z].{0,200}\]$)/i;
const MARKUP = /<\/|\/>/;

/** An entry's defaults are inputs too, and pipelines replace markers in them. */
export function withTokens(written: Expression): Expression {
  const expression = written.kind === 'deferred' ? written.expand() : written;
  return expression.kind === 'literal' ? replaced(expression, splitTokens) : expression;
}

/** A parameter file's value, with each blank as a named unknown. Nobody deploys the file before filling those in. */
export function withBlanks(expression: Expression): Expression {
  switch (expression.kind) {
    case 'literal':
      return replaced(expression, splitBlanks);
    case 'array':
      return { ...expression, items: expression.items.map(withBlanks) };
    case 'interpolation':
      return { ...expression, parts: expression.parts.map(withBlanks) };
    case 'object':
      return {
        ...expression,
        properties: expression.properties.map((one) => ({ ...one, value: withBlanks(one.value) })),
      };
    default:
      return expression;
  }
}

function splitBlanks(text: string): Piece[] {
  if (MARKUP.test(text)) return [text];
  return text.split(BLANK).flatMap((piece, at): Piece[] => (at % 2 === 1 ? [{ token: piece }] : piece ? [piece] : []));
}

function replaced(literal: Literal, split: (text: string) => Piece[]): Expression {
  const { value, span } = literal;
  const pieces = typeof value === 'string' ? split(value) : [];
  return knownText(pieces) === undefined ? piecesToExpression(pieces, span) : literal;
}
