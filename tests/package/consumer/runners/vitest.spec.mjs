// @vitest-environment jsdom
import { createSession } from 'runglass';
import { mountChat } from 'runglass/dom';
import { createScriptedBackend } from 'runglass/testing';
import { expect, test } from 'vitest';

test('draws a scripted answer', async () => {
  const session = createSession(createScriptedBackend({ pace: 0 }).sessionOptions());
  mountChat(document.body, session);
  await session.send('two-tools');
  expect(session.getSnapshot().run.status).toBe('done');
  await expect.poll(() => document.querySelectorAll('.rg-tool').length).toBe(2);
});
