// The official client of each protocol, behind one small face. Both check the order of the events that they get.
import { HttpAgent } from '@ag-ui/client';
import { Chat } from '@ai-sdk/react';
import { DefaultChatTransport } from 'ai';

const url = 'http://localhost/api/chat';

function rethrowUnlessCut(error) {
  if (error && error.message !== 'network error') throw error;
}

function aiSdk(fetch) {
  const chat = new Chat({ transport: new DefaultChatTransport({ api: url, fetch }) });
  const post = (message) => chat.sendMessage(message).then(() => rethrowUnlessCut(chat.error));
  return {
    send: (text) => post({ text }),
    retry: () => post(),
    async decide(approved) {
      const asked = chat.lastMessage.parts.filter(({ state }) => state === 'approval-requested');
      for (const { approval } of asked) await chat.addToolApprovalResponse({ id: approval.id, approved });
      if (asked.length > 0) await post();
    },
    text: () => chat.messages.flatMap(({ parts }) => parts.map(({ text }) => text)).join('\n'),
  };
}

function agUi(fetch) {
  const agent = new HttpAgent({ url, fetch });
  const onRunFailed = ({ error }) => (error.message === 'network error' ? { stopPropagation: true } : undefined);
  const post = (parameters) => agent.runAgent(parameters, { onRunFailed });
  return {
    send(content) {
      agent.addMessage({ id: crypto.randomUUID(), role: 'user', content });
      return post();
    },
    retry: () => post(),
    async decide(approved) {
      const resume = agent.pendingInterrupts.map(({ id }) => ({
        interruptId: id,
        status: 'resolved',
        payload: { approved },
      }));
      if (resume.length > 0) await post({ resume });
    },
    text: () => agent.messages.map(({ content }) => (typeof content === 'string' ? content : '')).join('\n'),
  };
}

export const officialClients = { 'ai-sdk': aiSdk, 'ag-ui': agUi };
