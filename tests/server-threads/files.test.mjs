// Attachments in a thread that the kit keeps.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { test } from 'node:test';
import { fileStore } from 'runglass/server';
import { becomes } from '../support/waiting.mjs';
import { callsOf, filesWith, problemsOf, runOf, world } from './support.mjs';

const page = `<script>alert(1)</script>${'é'.repeat(5000)}`;
const data = Buffer.from(page).toString('base64');
const file = { url: `data:text/html;base64,${data}`, mediaType: 'text/html', filename: 'page.html' };
const partOf = ({ session }) => session.getSnapshot().messages[0]?.parts[1];
const storedCopies = ({ folder }) => filesWith(folder, data).map((path) => path.split('/').at(-2));

test('a file is posted and stored once, and still reaches the model, another device and an export', async (t) => {
  const server = await world(t, { traces: false });
  const posted = [];
  const one = await server.device({ fetch: (url, init) => posted.push(init.body) && fetch(url, init) });
  await one.session.send('Look', { files: [file] });
  await one.session.send('Again');
  assert.deepEqual([posted.filter((body) => body.includes(data)).length, storedCopies(server)], [1, ['files']]);

  const restarted = await world(t, { store: fileStore(server.folder), traces: false });
  const other = await restarted.device();
  await becomes(() => partOf(other).data, data);
  const [first] = other.session.getSnapshot().messages;
  await other.session.send('Once more');
  assert.equal(other.session.getSnapshot().messages[0], first);
  assert.deepEqual([restarted.bodies[0].messages[0].parts[1].url, runOf(other).status], [file.url, 'done']);

  const exported = await other.threads.export(one.id);
  await other.threads.delete(one.id);
  assert.deepEqual(storedCopies(server), []);
  await other.threads.import(exported);
  await becomes(() => partOf(other.threads.getSnapshot()).data, data);
  assert.deepEqual(storedCopies(server), ['files']);
});

test('a file is served to its owner alone, and never as a page', async (t) => {
  const server = await world(t);
  const one = await server.device();
  await one.session.send('Look', { files: [file] });
  const { url } = partOf(one);
  const get = (user) => fetch(url, { headers: user && { 'x-user': user } });
  const response = await get('ada');
  const names = ['content-type', 'content-disposition', 'x-content-type-options', 'content-security-policy'];
  assert.deepEqual(
    [await response.text(), ...names.map((name) => response.headers.get(name))],
    [page, 'application/octet-stream', 'attachment', 'nosniff', "default-src 'none'; sandbox"],
  );
  assert.deepEqual([(await get('bob')).status, (await get()).status], [404, 401]);

  const bob = await server.device({ user: 'bob', threadId: one.id });
  const reference = `runglass-file/${new URL(url).searchParams.get('file')}`;
  await bob.session.send('Mine?', { files: [{ ...file, url: reference }] });
  assert.doesNotMatch(JSON.stringify(await server.kit.readThread('bob', one.id)), /base64/);
});

test('a file that is too large is held with its message, and harms no later turn', async (t) => {
  const server = await world(t, { limits: { runBytes: 5000 } });
  const one = await server.device();
  await one.session.send('', { files: [file] });
  assert.deepEqual([one.session.getSnapshot().queue[0].files, problemsOf(one)], [1, ['refused']]);
  await one.session.send('Without it');
  assert.equal(runOf(one).status, 'done');
});

test("a tool's output stays as it is, though it holds a stored file's URL or looks like its reference", async (t) => {
  const reference = `runglass-file/${createHash('sha256').update(file.url).digest('hex')}`;
  const output = [{ url: file.url }, { url: reference }];
  const server = await world(t);
  const call = { type: 'tool-look', toolCallId: 'c', state: 'output-available', input: {}, output };
  const messages = [
    {
      id: 'q',
      role: 'user',
      parts: [
        { type: 'text', text: 'Look' },
        { type: 'file', ...file },
      ],
    },
    { id: 'a', role: 'assistant', parts: [call] },
  ];
  const threadId = await server.kit.importThread('ada', { messages });
  const one = await server.device({ threadId });
  const read = await server.kit.readThread('ada', threadId);
  assert.deepEqual([callsOf(one)[0].output, read.messages[1].parts[0].output], [output, output]);
  assert.match(partOf(one).url, /&file=/);
  assert.equal(read.messages[0].parts[1].url, file.url);
});
