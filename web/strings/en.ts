// Every text that the views show, in one table. Each view keeps its own part, so that a page carries only what it uses.
import { memoryStrings } from '../features/memory/view.ts';
import { notificationStrings } from '../features/notifications/view.ts';
import { threadListStrings } from '../features/threads/strings.ts';
import { diffStrings } from '../features/tools/diff-view.ts';
import { contextStrings } from '../features/tools/page-context.ts';
import { trustStrings } from '../features/trust/options.ts';
import { chatStrings } from '../views/dom/chat/strings.ts';
import { speechStrings } from '../views/dom/speech/speech.ts';
import { threadStrings } from '../views/dom/thread/strings.ts';
import { markdownStrings } from '../views/markdown/elements.ts';
import { gateStrings } from '../views/markdown/extras/gate.ts';

const gather = () => ({
  ...threadStrings,
  ...chatStrings,
  ...threadListStrings,
  markdown: markdownStrings,
  gate: gateStrings,
  speech: speechStrings,
  trust: trustStrings,
  context: contextStrings,
  diff: diffStrings,
  memory: memoryStrings,
  notifications: notificationStrings,
});

export type Strings = ReturnType<typeof gather>;

export const en: Strings = /* @__PURE__ */ gather();
