// What the subcommands share: their shape, their options, their files and their failures.
import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { getSystemErrorMap, type ParseArgsConfig, parseArgs } from 'node:util';

export interface Command {
  summary: string;
  help: string;
  run(args: string[]): Promise<void>;
}

export const EXIT = { input: 1, usage: 2, check: 3 } as const;

/** A failure that the user can mend, shown without a stack. */
export class CommandError extends Error {
  constructor(
    message: string,
    readonly exitCode: number = EXIT.input,
  ) {
    super(message);
  }
}

export const usageError = (message: string) => new CommandError(`${message} Try --help.`, EXIT.usage);

export function readArgs<Options extends ParseArgsConfig['options']>(args: string[], options: Options) {
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    throw usageError(`${(error as Error).message.split(/\.(\s|$)/)[0]}.`);
  }
}

export function wholeNumber(option: string, text: string, max: number): number {
  if (/^\d+$/.test(text) && Number(text) <= max) return Number(text);
  throw usageError(`${option} takes a whole number from 0 to ${max}, not ${text}.`);
}

/** The system's own words for a failed call, such as "no such file or directory". */
export const reasonOf = (error: NodeJS.ErrnoException) =>
  getSystemErrorMap().get(error.errno ?? 0)?.[1] ?? error.message;

/** `-` is standard input. */
export async function readText(file: string): Promise<string> {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(
      await (file === '-' ? buffer(process.stdin) : readFile(file)),
    );
  } catch (error) {
    const reason = error instanceof TypeError ? 'it is not UTF-8 text. Save it as UTF-8' : reasonOf(error as Error);
    throw new CommandError(`${file}: ${reason}.`);
  }
}
