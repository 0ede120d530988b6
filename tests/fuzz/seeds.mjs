// node tests/fuzz/seeds.mjs TARGET FOLDER: writes a fuzzer's first inputs, made from real streams and texts.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { protocols, Speaker } from '../support/speaker.mjs';

const RECORDED = '../shared/data/recorded';
const read = (path) => readFileSync(path, 'utf8').replace(/^\uFEFF/, '');
const linesOf = (text) => text.trim().split('\n');

function filesIn(folder, pattern = /./) {
  if (!existsSync(folder)) console.error(`${folder} is absent, so there are fewer seeds.`);
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => pattern.test(name)).map((name) => read(join(folder, name)));
}

/** A fuzzer learns most from short inputs: long strings and lists are cut, and a run of like events too. */
function thinned(events) {
  const cut = (key, value) =>
    key === 'rawEvent' ? undefined : (value?.slice?.(0, Array.isArray(value) ? 4 : 60) ?? value);
  const shape = (event) => event?.type ?? JSON.stringify(event ?? '').replace(/:"(\\.|[^"])*"|\d/g, '');
  return events
    .filter((event, index) => [1, 2].some((back) => shape(events[index - back]) !== shape(event)))
    .map((event) => JSON.stringify(event, cut));
}

function eventsIn(text) {
  if (text.startsWith('[')) return JSON.parse(text);
  const lines = linesOf(text).map((line) => line.replace(/^data: /, ''));
  return lines.filter((line) => line.startsWith('{')).map((line) => JSON.parse(line));
}

/** What no recording has: for each protocol, the events of the tests' own backend. */
function spoken(protocol) {
  return ['finish', 'fail', 'cancelled', 'ask'].flatMap((ending) => {
    const say = new Speaker(protocol);
    if (!say.can(ending)) return [];
    const events = [say.start(), say.wholeText('Hi'), say.wholeCall('b', 'email')];
    if (say.can('result')) events.push(say.result('b', 'Sent'));
    events.push(say.wholeCall('c', 'page', { to: 'all' }), say[ending](ending === 'ask' ? ['c'] : 'Oops'));
    return [events.flat(9).filter((event) => typeof event === 'object')];
  });
}

const logs = (protocol = '') => filesIn('tests/recordings', new RegExp(`${protocol}\\.jsonl$`));

function streams(protocol) {
  const recorded = /^(ag-ui|anthropic|openai)/.test(protocol)
    ? filesIn(join(RECORDED, protocol), /(txt|sse|events\.json)$/)
    : [];
  const logged = logs(protocol).map((log) => eventsIn(log).reduce((body, { text = '' }) => body + text, ''));
  const kept = /^(native|langgraph)$/.test(protocol) ? filesIn('tests/fuzz/streams', new RegExp(`^${protocol}`)) : [];
  return [...[...recorded, ...logged, ...kept].map(eventsIn), ...spoken(protocol)].map(thinned);
}

const everyStream = (count) => protocols.flatMap((protocol) => streams(protocol).slice(-count));
const asSse = (events) => events.map((data, id) => `id: ${id}\ndata: ${data}\n\n`).join('');
const asNdjson = (events) => events.join('\n');

// What comes before a text is the bytes from which its target takes its settings.
const seeds = {
  framing: () =>
    everyStream(6).flatMap((events) => [`3${asSse(events.slice(0, 4))}`, `5${asNdjson(events.slice(0, 4))}`]),
  partial_json: () => [...new Set(everyStream(8).flat())].map((event) => `2${event}`),
  markdown: () =>
    JSON.parse(read('tests/markdown/cases.json')).map(({ markdown }, index) => `${index % 8}2${markdown}`),
  stored_thread: () => [...filesIn('tests/fuzz/stored_thread'), ...filesIn('tests/threads/fixtures')],
  log: () => [
    ...logs().map((log) => asNdjson(linesOf(log).slice(0, -1))),
    ...everyStream(6).flatMap((events) => [asSse(events), asNdjson(events), `[${events}]`]),
  ],
};

const [target, folder] = process.argv.slice(2);
const inputs = seeds[target]?.() ?? streams(target).map((events, index) => `${index % 8}!@\n${asNdjson(events)}\n`);
mkdirSync(folder, { recursive: true });
for (const [index, input] of inputs.entries()) writeFileSync(join(folder, String(index)), input);
