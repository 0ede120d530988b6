// A kit on a socket, and devices that follow its threads.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileStore } from 'runglass/server';
import { createThreads } from 'runglass/threads';
import { scratchFolder, serve } from '../server/support/http.mjs';
import { until } from '../support/waiting.mjs';
import { agentKit } from './agent.mjs';

export async function device(t, url, { threadId, user = 'ada', ...session } = {}) {
  const threads = createThreads({ server: url, threadId, session: { headers: { 'x-user': user }, ...session } });
  t.after(threads.dispose);
  await threads.ready;
  const { session: shown, currentId: id } = threads.getSnapshot();
  return { threads, session: shown, id };
}

/** A kit on a socket, with what it was asked and what it did. */
export async function world(t, options = {}) {
  const seen = { bodies: [], emails: [], errors: [], folder: scratchFolder() };
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  t.after(() => release());
  const kit = agentKit({
    store: fileStore(seen.folder),
    hold: () => released,
    execute: ({ to }) => seen.emails.push(to) && 'sent',
    onBody: (body) => seen.bodies.push(body),
    onError: (error) => void seen.errors.push(error),
    ...options,
  });
  const { url } = await serve(t, kit);
  const post = (body, user = 'ada', query = '?action=threads') =>
    fetch(url + query, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(user && { 'x-user': user }) },
      body: JSON.stringify(body),
    });
  return { ...seen, kit, url, release, post, device: (settings) => device(t, url, settings) };
}

const textOf = ({ parts }) => parts.flatMap(({ type, text }) => (type === 'text' ? text : [])).join('');
export const textsOf = (messages) => messages.map(textOf);
export const texts = ({ session }) => textsOf(session.getSnapshot().messages);
export const runOf = ({ session }) => session.getSnapshot().run;
export const callsOf = ({ session }) =>
  session.getSnapshot().messages.flatMap(({ parts }) => parts.filter(({ type }) => type === 'tool'));
export const problemsOf = ({ threads }) => threads.getSnapshot().problems.map(({ code }) => code);
export const titlesOf = ({ threads }) => threads.getSnapshot().threads.map(({ title }) => title);
export const reaches = (device, status) =>
  until(
    () => runOf(device).status === status,
    () => `Never ${status}: ${JSON.stringify(device.session.getSnapshot())}`,
  );

export const filesWith = (folder, text) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((file) => file.isFile())
    .map((file) => join(file.parentPath, file.name))
    .filter((path) => {
      try {
        return readFileSync(path, 'utf8').includes(text);
      } catch {
        return true; // It has only just gone, so look again.
      }
    });
