import { once, setMaxListeners } from 'node:events';
import { connect } from 'node:net';
import { join } from 'node:path';
import { isObject, type Json } from '../../web/server/http.ts';
import { PROTOCOLS, type Protocol } from '../../web/session/options.ts';
import { appAccess, isLoopback, tokenAccess } from '../gateway/access.ts';
import { exitAfter, openSite, type Site } from '../gateway/site.ts';
import { openStore } from '../gateway/stores.ts';
import { askUpstream, isAgent, nameOf, type Upstream } from '../gateway/upstream.ts';
import { type Command, readArgs, reasonOf, usageError, wholeNumber } from './command.ts';
import { complain, print } from './terminal.ts';

const DEFAULT_PORT = 4600;
/** Inside the 30 s that most hosts allow after a SIGTERM. */
const DEFAULT_DRAIN_SECONDS = 25;
/** How long the runs that were cut off get to store that. */
const CUT_OFF_MS = 3000;
const SERVED = PROTOCOLS.filter((protocol) => protocol !== 'langgraph');

const help = `Usage: runglass gateway --upstream URL --protocol NAME [options]

Stands before an agent or a model server, and gives it stored threads, resume and a chat page.

Options:
  --upstream URL   The endpoint that each run is posted to
  --protocol NAME  ${SERVED.join(', ')}
  --model NAME     The model that each request names
  --body JSON      Further fields for each request
  --port N         ${DEFAULT_PORT} by default; 0 takes any free port
  --host ADDRESS   127.0.0.1 by default. Any but loopback needs --auth
  --auth URL       Asks your app who a request is from, in place of the printed token
  --origin URL     A public address of the gateway, or of a page that calls it. May be repeated
  --store PLACE    A postgres:// or redis:// URL, or a folder: .runglass/PROTOCOL by default
  --self URL       Where the upstream reaches this gateway, for its guard
  --drain SECONDS  How long runs may go on after SIGTERM: ${DEFAULT_DRAIN_SECONDS} by default

Environment:
  RUNGLASS_UPSTREAM_KEY  The upstream's key
  RUNGLASS_TOKEN         A token that stays the same from one start to the next
  RUNGLASS_STORE         In place of --store, for a URL with a password

Examples:
  runglass gateway --upstream http://127.0.0.1:8000/agent --protocol ag-ui
  runglass gateway --upstream http://127.0.0.1:11434/v1/chat/completions --protocol openai-chat --model qwen3`;

function urlFor(option: string, text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  throw usageError(`${option} takes a URL that begins with http:// or https://.`);
}

function protocolNamed(name: string | undefined): Protocol {
  const protocol = SERVED.find((each) => each === name);
  if (protocol) return protocol;
  if (name === 'langgraph') throw usageError('The protocol langgraph needs no gateway: its server keeps its own runs.');
  const fault = name === undefined ? 'Name the upstream’s --protocol' : `There is no protocol named ${name}`;
  throw usageError(`${fault}. There are: ${SERVED.join(', ')}.`);
}

function fieldsIn(json: string): Json {
  try {
    const fields = JSON.parse(json);
    if (isObject(fields)) return fields;
  } catch {
    // It gets the same advice as a value that is no object.
  }
  throw usageError('--body takes a JSON object.');
}

function upstreamKey(): string | undefined {
  const key = process.env.RUNGLASS_UPSTREAM_KEY?.trim() || undefined;
  if (key && /[^ -~]/.test(key)) throw usageError('RUNGLASS_UPSTREAM_KEY has a character that no header can carry.');
  return key;
}

/** Only a warning, since the upstream may be started later. */
function warnIfUnreachable(url: URL): void {
  const socket = connect(
    Number(url.port || (url.protocol === 'https:' ? 443 : 80)),
    url.hostname.replace(/[[\]]/g, ''),
  );
  once(socket, 'connect').then(
    () => socket.destroy(),
    (error) =>
      complain(`runglass: The upstream ${nameOf(url)} cannot be reached yet: ${reasonOf(error.errors?.[0] ?? error)}.`),
  );
}

async function health(site: Site): Promise<Response> {
  return site.isDraining() ? Response.json({ status: 'draining' }, { status: 503 }) : Response.json({ status: 'ok' });
}

async function run(args: string[]): Promise<void> {
  const { values, positionals } = readArgs(args, {
    upstream: { type: 'string' },
    protocol: { type: 'string' },
    model: { type: 'string' },
    body: { type: 'string', default: '{}' },
    port: { type: 'string', default: String(DEFAULT_PORT) },
    host: { type: 'string', default: '127.0.0.1' },
    auth: { type: 'string' },
    origin: { type: 'string', multiple: true, default: [] },
    store: { type: 'string' },
    self: { type: 'string' },
    drain: { type: 'string', default: String(DEFAULT_DRAIN_SECONDS) },
  });
  if (positionals.length > 0) throw usageError('The gateway takes only options, such as --upstream URL.');
  if (values.upstream === undefined) throw usageError('Name the endpoint to stand before, with --upstream URL.');
  const url = urlFor('--upstream', values.upstream);
  const protocol = protocolNamed(values.protocol);
  const port = wholeNumber('--port', values.port, 65535);
  const drainMs = 1000 * wholeNumber('--drain', values.drain, 86_400);
  const { host, model } = values;
  if (!isLoopback(host) && values.auth === undefined) {
    throw usageError(`--host ${host} would serve other machines, which needs --auth URL.`);
  }
  const access = values.auth === undefined ? tokenAccess() : appAccess(urlFor('--auth', values.auth));
  const self = values.self === undefined ? undefined : urlFor('--self', values.self);
  const origins = [...values.origin.map((origin) => urlFor('--origin', origin)), ...(self ? [self] : [])];
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const upstream: Upstream = {
    ...{ url, protocol, key: upstreamKey(), closing: closing.signal },
    fields: { ...fieldsIn(values.body), ...(model && { model }) },
    guardUrl: () => `${(self?.href ?? site.url).replace(/\/$/, '')}/api/chat/guard`,
  };

  const store = await openStore(values.store || process.env.RUNGLASS_STORE || join('.runglass', protocol));
  const site: Site = await openSite({
    ...{ host, port, origins, access, page: { name: 'chat' } },
    kit: { protocol, store, remote: isAgent(protocol), run: (context) => askUpstream(upstream, context) },
    routes: (request) => (new URL(request.url).pathname === '/health' ? health(site) : undefined),
  });
  exitAfter(async (hurry) => {
    await site.drain(drainMs, hurry);
    closing.abort();
    await site.drain(CUT_OFF_MS);
    await site.close();
  });
  print(`Open ${site.pageUrl}`);
  warnIfUnreachable(url);
}

export const gateway: Command = { summary: 'Give an agent in any language threads, resume and a chat page', help, run };
