import './jitless.js';
import '../browser/page.css';
import 'runglass/styles.css';
import 'runglass/tools.css';
import { Client } from '@modelcontextprotocol/client';
import { createRoot } from 'react-dom/client';
import { createSession } from 'runglass';
import { mountChat } from 'runglass/dom';
import { createAppHost } from 'runglass/mcp-apps';
import { Chat, dataComponent } from 'runglass/react';
import { component, diffView, pageContext } from 'runglass/tools';
import { z } from 'zod';

const main = document.querySelector('main');
const requests = [];
let stream;

/** A session whose events the test writes with `play`. */
function openSession(options) {
  const transport = ({ body }) => {
    requests.push(body);
    return new ReadableStream({
      start(controller) {
        stream = controller;
      },
    }).values();
  };
  window.session = createSession({ transport, ...options });
  return window.session;
}

function play(...events) {
  for (const event of events) stream.enqueue(event);
  if (events.at(-1).type === 'finish') stream.close();
}

/** The official client, connected to a server that is a table of answers by method. */
async function mcpClient(answers) {
  const client = new Client({ name: 'fixture', version: '1' });
  const initialize = ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {}, resources: {} },
    serverInfo: { name: 'sample', version: '1' },
  });
  const transport = {
    async start() {},
    async close() {},
    async send({ id, method, params }) {
      const answer = { initialize, ...answers }[method];
      const reply = answer ? { result: answer(params) } : { error: { code: -32601, message: 'No such method' } };
      if (id !== undefined) queueMicrotask(() => transport.onmessage({ jsonrpc: '2.0', id, ...reply }));
    },
  };
  await client.connect(transport);
  return client;
}

const chat = (session, options) => mountChat(main, session, options);
const reactChat = (session, props) => createRoot(main).render(<Chat session={session} {...props} />);
Object.assign(window, { openSession, play, requests, chat, reactChat, mcpClient, z });
Object.assign(window, { component, createAppHost, dataComponent, diffView, pageContext });
