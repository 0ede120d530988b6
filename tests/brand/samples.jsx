// Components that a team might write. Each counts its renders.
import { createContext, useContext } from 'react';
import {
  Announcer,
  Chat,
  Messages,
  MessageView,
  Prompts,
  RunStatus,
  Stock,
  useComposer,
  useFollow,
} from 'runglass/react';

export const renders = {};
const counted = (name, render) => (props) => {
  renders[name] = (renders[name] ?? 0) + 1;
  return render(props);
};
const wrapping = (name) => counted(name, ({ children }) => <div data-own={name}>{children}</div>);
const Brand = createContext();

const wrapped = [
  'Tool',
  'Steps',
  'Approval',
  'Status',
  'Welcome',
  'Send',
  'Attach',
  'Files',
  'Queue',
  'Bubble',
  'table',
];
const components = {
  ...Object.fromEntries(wrapped.map((name) => [name, wrapping(name)])),
  Message: counted('Message', ({ message }) => (
    <div data-own={message.role}>
      <Stock name="avatar" />
      <Stock name="content" />
      <Stock name="actions" />
    </div>
  )),
  Avatar: counted('Avatar', () => <b>{useContext(Brand)}</b>),
  Actions: counted('Actions', ({ edit, children }) => (
    <>
      {children}
      <button type="button" onClick={edit}>
        Reword
      </button>
    </>
  )),
  Composer: counted('Composer', () => (
    <div data-own="Composer">
      <Stock name="files" />
      <Stock name="send" />
      <Stock name="input" />
    </div>
  )),
  h2: counted('h2', ({ children }) => <h3>{children}</h3>),
  a: counted('a', ({ href, children }) => (
    <a href={href} data-own="a">
      {children}
    </a>
  )),
  img: ({ src }) => <img alt="Own" src={src} />,
  CodeBlock: ({ language, text }) => <samp>{`${language}: ${text}`}</samp>,
};

const Broken = () => {
  throw new Error('A broken card');
};
const toolCards = { weather: ({ part }) => <output>{part.input?.city}</output>, log: false, broken: Broken };

export const Branded = (props) => (
  <Brand.Provider value="Sample Shop">
    <Chat components={components} toolCards={toolCards} {...props} />
  </Brand.Provider>
);

export const Reader = ({ message }) => <p data-own={message.role}>{message.parts[0]?.text}</p>;

const Row = ({ message }) => <MessageView session={window.session} message={message} />;

export function Composed({ session }) {
  const { scrollerRef, contentRef, following, jump } = useFollow(session);
  const { inputProps, canStop, stop } = useComposer(session);
  return (
    <>
      <div ref={scrollerRef} className="short">
        <div ref={contentRef}>
          <Messages session={session} component={Row} />
          <RunStatus session={session} />
          <Prompts session={session} />
        </div>
      </div>
      <button type="button" hidden={following} onClick={jump}>
        Down
      </button>
      <button type="button" hidden={!canStop} onClick={stop}>
        Halt
      </button>
      <textarea {...inputProps} />
      <Announcer session={session} />
    </>
  );
}
