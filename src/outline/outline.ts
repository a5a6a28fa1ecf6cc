import { remember } from '../source/collections.js';
import type { SourceFile } from '../source/source-file.js';
import { outlineBicep } from './bicep.js';
import { outlineJson } from './json.js';
import type { Part } from './part.js';
import { outlineYaml } from './yaml.js';

/** Larger files are exports, and a tree of one would take more memory than the analysis. */
const MAX_LENGTH = 8_000_000;
const outlines = new WeakMap<SourceFile, readonly Part[]>();

/** The nested parts of a file in any of the three languages. A file that cannot be read has none. */
export function outlineOf(file: SourceFile): readonly Part[] {
  return remember(outlines, file, () => (file.text.length > MAX_LENGTH ? [] : readerOf(file)(file)));
}

function readerOf({ path, text }: SourceFile): (file: SourceFile) => Part[] {
  if (/\.bicep(param)?$/i.test(path)) return outlineBicep;
  if (/\.(jsonc?|arm)$/i.test(path) || /^\s*[[{](?!\{)/.test(text)) return outlineJson;
  if (/\.(ya?ml|tpl)$/i.test(path) || /^(apiVersion|kind):/m.test(text)) return outlineYaml;
  // Standard input has no extension. What is left is an export in CSV.
  return /^(resource|module|param) /m.test(text) ? outlineBicep : () => [];
}
