import type { SupportLevel } from '../../web/features/trust/assess.ts';
import { type Faults, trustCore } from '../../web/features/trust/bindings.ts';
import { trustStrings } from '../../web/features/trust/options.ts';
import { describeFaults } from '../review/files.ts';
import { type Command, CommandError, EXIT, readArgs, readText, usageError } from './command.ts';
import { complain, print, table } from './terminal.ts';

const help = `Usage: runglass calibrate [FILE] [options]

Gives the accuracy at each support level, with a 95% interval, and says whether the levels track accuracy.
FILE is a golden set, golden.jsonl by default, or - for standard input. It has one case on each line:

  {"level": "supported", "correct": true}

The levels are supported, partly_supported and no_source. Other fields are passed over.

Options:
  --json   Print the result as JSON
  --check  Exit with 3 unless the levels track accuracy`;

const VERDICTS = {
  tracks: 'The levels track accuracy: answers with more support are right more often.',
  flat: 'The levels do not track accuracy: any difference between them could be chance. Leave them off.',
  inverted: 'The levels do not track accuracy: a lower level is right more often than a higher one. Leave them off.',
  one_level: 'Every case has the same level, so nothing shows whether the levels track accuracy.',
};

interface Calibration {
  levels: { level: SupportLevel; right: number; total: number; accuracy: number; low: number; high: number }[];
  verdict: keyof typeof VERDICTS;
  faults: Faults;
}

const percent = (rate: number) => `${Number((rate * 100).toFixed(1))}%`;

async function run(args: string[]): Promise<void> {
  const { values, positionals } = readArgs(args, { json: { type: 'boolean' }, check: { type: 'boolean' } });
  if (positionals.length > 1) throw usageError('Name one golden set.');
  const [file = 'golden.jsonl'] = positionals;
  const { levels, verdict, faults }: Calibration = JSON.parse(trustCore().calibrate(await readText(file)));
  // Figures from the lines that happened to be readable could be biased.
  if (faults.count > 0) {
    complain(describeFaults(file, faults));
    throw new CommandError(`${file}: a golden set is JSON Lines, such as {"level": "supported", "correct": true}.`);
  }
  if (levels.length === 0) throw new CommandError(`${file}: it has no case.`);

  const tracks = verdict === 'tracks';
  const rows = levels.map(({ level, right, total, accuracy, low, high }) => [
    trustStrings[level],
    `${right} of ${total}`,
    percent(accuracy),
    `${percent(low)} to ${percent(high)}`,
  ]);
  if (values.json) print(JSON.stringify({ levels, verdict, tracks }));
  else print([...table([['LEVEL', 'RIGHT', 'ACCURACY', '95% INTERVAL'], ...rows]), '', VERDICTS[verdict]]);
  if (values.check && !tracks) process.exitCode = EXIT.check;
}

export const calibrate: Command = { summary: 'Check that support levels track accuracy', help, run };
