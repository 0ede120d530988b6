// The network between the pages and the server: an HTTP proxy on loopback that mistreats some requests.
import { once } from 'node:events';
import { Agent, createServer, request as httpRequest } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { forge } from './browser/forgery.mjs';
import { Knowledge } from './checks/repeats.mjs';
import { createDice } from './dice.mjs';

const STATUSES = [500, 502, 503, 504, 520, 524];
/** Longer than a page waits for a cancel's reply, or for a silent stream. */
const STALL_MS = 3500;

function fateOf(route, dice, { settings, hasFaults }) {
  const isStream = route === 'run' || route === 'resume';
  const isAtRisk = settings.proxyFaults || (settings.cancelsFail && !isStream);
  if (!hasFaults || !isAtRisk || !dice.chance(settings.cancelsFail && !isStream ? 0.6 : 0.4)) return 'passed';
  return dice.weighted({
    '5xx, not forwarded': 2,
    '5xx, forwarded': 3,
    '5xx, forwarded late': 1,
    'reset, not forwarded': 1,
    'reset, forwarded': 1,
    delayed: 1,
    'held back': 0.4,
    stalled: isStream && 0.4,
    cut: isStream && 4,
    'ended early': isStream && 1,
  });
}

/** Passes on `bytes` of the answer, which may end inside an event, and then calls `end`. */
function relay(answer, response, bytes, end) {
  let left = bytes;
  response.writeHead(answer.statusCode, answer.headers).flushHeaders();
  answer.on('data', (chunk) => {
    if (left > 0) response.write(chunk.subarray(0, left), chunk.length >= left ? end : undefined);
    left -= chunk.length;
  });
  answer.on('close', () => left > 0 && (answer.complete ? response.end() : response.destroy()));
  response.on('close', () => answer.complete || answer.destroy());
}

export async function startProxy(host, world) {
  const { seed, chronicle, truth } = world;
  const agent = new Agent({ keepAlive: true });
  const requestsSoFar = new Map();
  const open = new Map();
  const offline = new Set();

  /** Gives the server's answer, or nothing if it is down. */
  const forward = ({ method, url, headers }, body) =>
    new Promise((resolve) => {
      const port = host.port();
      if (!port) return resolve();
      const options = { host: '127.0.0.1', port, path: url, method, headers, agent };
      httpRequest(options, resolve)
        .on('error', () => resolve())
        .end(body);
    });

  function noteAnswer(subject, route, answer) {
    const status = answer?.statusCode;
    if (status >= 400) chronicle.count(`${route} request: answered ${status}`);
    if (!answer || (status === 200 && ['run', 'resume'].includes(route))) return;
    const chunks = [];
    answer.on('data', (chunk) => chunks.push(chunk));
    answer.on('end', () => chronicle.note('server', `answers ${subject}: ${status} ${Buffer.concat(chunks)}`));
  }

  /** The copy goes first, while the call still waits for its approval. */
  async function postForgery(request, posted, dice) {
    const { kind, body } = forge(posted, dice) ?? {};
    if (!body) return;
    const { name } = truth.runPosted(body, new Knowledge());
    const { 'content-length': _, ...headers } = request.headers;
    const answer = await forward({ method: request.method, url: request.url, headers }, JSON.stringify(body));
    chronicle.note('proxy', `posts ${name}, a forged approval (${kind}): ${answer?.statusCode}`);
    chronicle.count(`forged approval: ${kind}`);
    answer?.on('error', () => {}).resume();
  }

  async function handle(request, response, body) {
    const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1');
    const route = pathname.split('/')[3] ?? 'run';
    const device = request.headers['x-device'];
    const { runId, toolCallId } = body.length > 0 ? JSON.parse(body) : Object.fromEntries(searchParams);
    const subject = `${device}'s ${route} (${[truth.nameOfRun(runId), toolCallId].filter(Boolean).join(', ')})`;
    requestsSoFar.set(route, (requestsSoFar.get(route) ?? 0) + 1);
    const dice = createDice(seed, route, requestsSoFar.get(route));
    const fate = offline.has(device) ? 'offline' : fateOf(route, dice, world);
    chronicle.note('proxy', `${subject}: ${fate}${host.port() ? '' : ', and the server is down'}`);
    chronicle.count(`${route} request: ${fate}`);

    const refuse = (status = dice.pick(STATUSES)) =>
      response.writeHead(status, { 'content-type': 'text/html' }).end('<h1>Proxy error</h1>');
    const reset = () => response.destroy();
    if (fate === 'offline' || fate === 'reset, not forwarded') return reset();
    if (fate === '5xx, not forwarded') return refuse();
    if (fate === '5xx, forwarded late') refuse();
    if (fate === '5xx, forwarded late' || fate === 'delayed') await sleep(dice.between(20, 400));
    if (fate === 'held back') await sleep(STALL_MS);

    const rejoin = { runId };
    if (route === 'resume') truth.rejoins.add(rejoin);
    if (route === 'run' && world.settings.forges) await postForgery(request, body, dice);
    const answer = await forward(request, body);
    if (answer && answer.statusCode !== 200) truth.rejoins.delete(rejoin);
    noteAnswer(subject, route, answer);
    if (fate === '5xx, forwarded' || fate === 'reset, forwarded') {
      await sleep(dice.pick([0, 30, 200]));
      (fate === '5xx, forwarded' ? refuse : reset)();
    }
    if (response.headersSent || response.destroyed) return answer?.destroy();
    if (!answer) return refuse(502);
    if (fate === 'cut') relay(answer, response, dice.between(1, 800), reset);
    else if (fate === 'stalled') relay(answer, response, dice.between(1, 800), () => setTimeout(reset, STALL_MS));
    else if (fate === 'ended early') relay(answer, response, dice.between(1, 800), () => response.end());
    else relay(answer, response, Infinity);
  }

  const server = createServer((request, response) => {
    open.set(response, request.headers['x-device']);
    response.on('close', () => open.delete(response));
    const chunks = [];
    request.on('data', (chunk) => chunks.push(chunk));
    request.on('end', () => handle(request, response, Buffer.concat(chunks)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${server.address().port}/api/chat`,
    disconnect(device) {
      offline.add(device);
      for (const [response, owner] of open) if (owner === device) response.destroy();
    },
    reconnect: (device) => offline.delete(device),
    close() {
      server.close().closeAllConnections();
      agent.destroy();
    },
  };
}
