// npm run bench
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { main, progress, root, run, TaskError } from '../setup/shell.ts';
import { contenderNames } from './browser/contenders.ts';
import { closeBrowser } from './browser/measure.ts';
import { workloadNames } from './browser/workloads.ts';
import { featureNames } from './features/scripts.ts';
import { textStreams } from './streams.ts';
import { goals, printTable, type Suite } from './suite.ts';
import { toolArguments } from './suites/arguments.ts';
import { chatWorkNames, wholeChat } from './suites/chat.ts';
import { featureGrowth, interfaceNames } from './suites/features.ts';
import { longThread } from './suites/history.ts';
import { memory } from './suites/memory.ts';
import { protocols } from './suites/protocols.ts';
import { render } from './suites/render.ts';
import { sizes } from './suites/sizes.ts';
import { slowDevice } from './suites/slow-device.ts';
import { startup } from './suites/startup.ts';
import { SEED } from './text.ts';

function script(file: string): Suite {
  return () => run(process.execPath, ['--import', 'tsx', join(root, 'tools/bench', file)], { report: true });
}

const suites: Record<string, Suite> = {
  sizes,
  protocols,
  arguments: toolArguments,
  memory,
  startup,
  history: longThread,
  render,
  chat: wholeChat,
  slow: slowDevice,
  features: featureGrowth,
  markdown: script('markdown.ts'),
  server: script('server.ts'),
  threads: script('threads.ts'),
  gateway: script('gateway.ts'),
  console: script('console.ts'),
  trust: script('trust.ts'),
};
const SHORT_RUN = ['sizes', 'protocols', 'arguments', 'startup', 'render'];
const workNames = [...workloadNames, ...Object.keys(textStreams)];

const HELP = `Usage: [SEED=N] [SCALE=N] [LIMIT=N] npm run bench -- [SUITE...] [OPTION...]

Suites: ${Object.keys(suites).join(', ')}. By default: ${SHORT_RUN.join(', ')}.
  --full         every suite, peer and workload
  --who A,B      in the browser, only these of: ${contenderNames.join(', ')}
                 in features, only these of: ${interfaceNames.join(', ')}
  --work A,B     in render and protocols, only these of: ${workNames.join(', ')}
                 in chat, only these of: ${chatWorkNames.join(', ')}
                 in features, only these of: ${featureNames.join(', ')}
  --repeats N    take the median of N times as many browser runs
  --screenshots  save each page's last state in build/bench
SCALE multiplies the sizes in features. LIMIT is the seconds after which a streamed answer is given up, 30 by default.`;

function known(names: string[] | undefined, all: string[]): string[] | undefined {
  const unknown = names?.find((name) => !all.includes(name));
  if (unknown !== undefined) throw new Error(`Unknown name: ${unknown}`);
  return names;
}

function readCommandLine() {
  const [flag, text] = [{ type: 'boolean', default: false }, { type: 'string' }] as const;
  try {
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: { full: flag, who: text, work: text, repeats: text, screenshots: flag, help: flag },
    });
    const repeats = Number(values.repeats ?? 1);
    if (!(Number.isInteger(SEED) && Number.isInteger(repeats) && repeats > 0)) {
      throw new Error('SEED and --repeats take whole numbers.');
    }
    known(positionals, Object.keys(suites));
    const names = positionals.length > 0 ? positionals : values.full ? Object.keys(suites) : SHORT_RUN;
    const who = known(values.who?.split(','), [...contenderNames, ...interfaceNames]);
    const work = known(values.work?.split(','), [...workNames, ...chatWorkNames, ...featureNames]);
    return { ...values, names, who, work, repeats };
  } catch (error) {
    throw new TaskError(`${(error as Error).message}\n\n${HELP}`);
  }
}

await main(async () => {
  const { help, names, ...selection } = readCommandLine();
  if (help) return console.log(HELP);
  console.log(`Seed ${SEED}, Node ${process.version}. Times are CPU milliseconds: compare ratios within one run.`);
  try {
    for (const name of names) {
      progress(`Measuring: ${name}`);
      await suites[name]?.(selection);
    }
  } finally {
    await closeBrowser();
  }
  printTable('Goals', goals);
});
