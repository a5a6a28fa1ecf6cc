import { existsSync } from 'node:fs';
import { type ParseArgsConfig, parseArgs } from 'node:util';
import { fail } from './fail.js';
import { argumentPath } from './project.js';

// Each of these ends the script, with its usage, if an argument is wrong.

export function parsedArguments<Options extends ParseArgsConfig['options']>(
  options: Options,
  usage: string,
): ReturnType<typeof parseArgs<{ options: Options; allowPositionals: true }>> {
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    return fail(`${(error as Error).message}\n${usage}`);
  }
}

export function existingPath(argument: string | undefined, usage: string): string {
  const path = argumentPath(argument ?? fail(usage));
  return existsSync(path) ? path : fail(`${path} does not exist.\n${usage}`);
}

export function wholeNumber(text: string, usage: string): number {
  return /^[1-9]\d*$/.test(text) ? Number(text) : fail(`${text} is not a whole number above 0.\n${usage}`);
}
