import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ReviewLogs } from '../review/logs.ts';
import { serveReviewer } from '../review/server.ts';
import { type Command, CommandError, readArgs, reasonOf, usageError, wholeNumber } from './command.ts';
import { complain, print } from './terminal.ts';

const DEFAULT_PORT = 4500;

const help = `Usage: runglass review [FOLDER] [options]

Serves a page, to this machine alone, that lists the traces with negative feedback, replays them, takes pass or
fail, and exports them. FOLDER is the server kit's file store: .runglass by default. Ctrl-C ends it.

Options:
  --feedback FILE     Feedback events as JSON Lines, besides the kit's own. May be repeated.
                      By default the feedback.jsonl beside FOLDER, if there is one
  --dataset FILE      Where to export test cases for promptfoo: evals.jsonl by default
  --golden FILE       The golden set that runglass calibrate reads: golden.jsonl by default
  --labelled-by NAME  Who gives the labels. It is recorded with each
  --app URL           Your app's address, where an answer's relative links and sources lead
  --port N            ${DEFAULT_PORT} by default; 0 takes any free port
  --json              Print the totals, the tasks and the unreadable lines, and serve nothing`;

function openLogs(folder: string, given: string[] | undefined): ReviewLogs {
  const files = given ?? [join(folder, '..', 'feedback.jsonl')];
  try {
    for (const file of given ?? []) statSync(file);
    if (existsSync(folder) && !statSync(folder).isDirectory()) {
      throw usageError(`${folder} is not a folder. A file of feedback goes after --feedback.`);
    }
    if (![folder, ...files].some(existsSync)) {
      throw new CommandError(`${folder}: there is no such folder. Name the one that the server kit writes to.`);
    }
    return new ReviewLogs(folder, files);
  } catch (error) {
    const { syscall, path = files.join(', ') } = error as NodeJS.ErrnoException;
    throw syscall ? new CommandError(`${path}: ${reasonOf(error as Error)}.`) : error;
  }
}

async function run(args: string[]): Promise<void> {
  const { values, positionals } = readArgs(args, {
    feedback: { type: 'string', multiple: true },
    dataset: { type: 'string', default: 'evals.jsonl' },
    golden: { type: 'string', default: 'golden.jsonl' },
    'labelled-by': { type: 'string' },
    app: { type: 'string' },
    port: { type: 'string', default: String(DEFAULT_PORT) },
    json: { type: 'boolean' },
  });
  if (positionals.length > 1) throw usageError('Name one folder.');
  const port = wholeNumber('--port', values.port, 65535);
  const { app } = values;
  if (app !== undefined && !(/^https?:\/\//i.test(app) && URL.canParse(app))) {
    throw usageError(`--app must be an address such as http://localhost:3000, not ${JSON.stringify(app)}.`);
  }
  const logs = openLogs(positionals[0] ?? '.runglass', values.feedback);
  const summary = logs.summary();
  if (values.json) return print(JSON.stringify(summary));

  complain(summary.problems);
  const outputs = { dataset: values.dataset, golden: values.golden, labelledBy: values['labelled-by'], app };
  const { url, close } = await serveReviewer(logs, outputs, port).catch((error) => {
    if (error.syscall !== 'listen') throw error;
    throw new CommandError(`port ${port}: ${reasonOf(error)}. Choose another with --port.`);
  });
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, close);
  const { counts, events } = summary;
  print([
    `Traces: ${counts.all}. With negative signals: ${counts.negative}. Feedback events: ${events}.`,
    `Open ${url}/`,
  ]);
}

export const review: Command = { summary: 'Review feedback, and export it as test cases', help, run };
