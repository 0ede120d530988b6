// Components that note each time they render.
import { Profiler } from 'react';
import {
  ActionButton,
  Chat,
  Markdown,
  Messages,
  shallowEqual,
  Thread,
  useRun,
  useSelector,
  useSession,
} from 'runglass/react';

export const rendered = new Set();

function Row({ message: { role, parts } }) {
  rendered.add(role);
  return <Markdown text={parts[0].text} status={parts[0].status} />;
}

function Status({ session }) {
  rendered.add('status');
  return useRun(session).status;
}

function Count({ session }) {
  rendered.add('count');
  return useSelector(session, ({ messages }) => [messages.length], shallowEqual);
}

export function Probes({ session }) {
  return (
    <>
      <section>
        <Messages session={session} component={Row} />
      </section>
      <Status session={session} />
      <Count session={session} />
      <ActionButton session={session} action={{ type: 'stop' }}>
        Halt
      </ActionButton>
      <Profiler id="thread" onRender={() => rendered.add('thread')}>
        <Thread session={session} />
      </Profiler>
    </>
  );
}

// Two versions of one component, for a hot reload.
export const Before = ({ fetch }) => (
  <Chat session={useSession({ url: '/chat', fetch })} strings={{ assistant: 'Before' }} />
);
export const After = ({ fetch }) => (
  <Chat session={useSession({ url: '/chat', fetch })} strings={{ assistant: 'After' }} />
);
