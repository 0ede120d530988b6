// A support agent in React and Tailwind, on threads that the server keeps. The shop and its orders are sample data.
import 'runglass/styles.css';
import 'runglass/threads.css';
import './tailwind.css';
import '../navigation.ts';
import { createElement, useState } from 'react';
import { createRoot } from 'react-dom/client';
import type { Components, ListComponents } from 'runglass/react';
import {
  Chat,
  commandMenu,
  composerToggle,
  modelPicker,
  Stock,
  ThreadList,
  toolComponent,
  useThreads,
} from 'runglass/react';
import { en } from 'runglass/strings';
import { createThreads, type ListedThread } from 'runglass/threads';
import { z } from 'zod';

const order = z.string().meta({ title: 'Order' });
const tools = {
  search_help: { risk: 'read', labels: { running: 'Searching the help pages', done: 'Searched the help pages' } },
  read_help: { risk: 'read', labels: { running: 'Reading a help page', done: 'Read a help page' } },
  find_order: { risk: 'read', input: z.object({ order }), output: z.object({ item: z.string(), stage: z.number() }) },
  refund_order: {
    title: 'Refund the order',
    labels: { action: 'Refund' },
    input: z.object({
      order,
      euros: z.number().meta({ title: 'Euros' }),
      paid: z.enum(['in 3 days', 'today']).meta({ title: 'Paid' }),
    }),
  },
  expedite_order: {
    title: 'Move the parcel to express',
    labels: { action: 'Move to express' },
    input: z.object({ order }),
  },
} as const;
const threads = createThreads({ server: '/api/support', session: { tools } });
const prompts = ['Where is order 1057?', 'Refund order 1042, it arrived broken', 'How do returns work?'];

const OrderCard = toolComponent(tools.find_order, ({ input, output }) => {
  if (!output) return <Stock />;
  return (
    <section className="my-3 rounded-md border border-dashed border-amber-700/50 bg-amber-50 p-4">
      <p className="text-xs tracking-widest text-amber-900 uppercase">Order {input.order}</p>
      <p className="font-serif text-lg">{output.item}</p>
      <ol className="mt-3 grid grid-cols-3 gap-1.5 text-xs">
        {['Packed', 'Shipped', 'Delivered'].map((stage, index) => (
          <li
            key={stage}
            aria-current={index === output.stage && 'step'}
            className={`border-t-4 pt-1 ${index <= output.stage ? 'border-teal-700' : 'border-stone-300'}`}
          >
            {stage}
          </li>
        ))}
      </ol>
    </section>
  );
});

const components: Components = {
  Message: ({ message }) => {
    const isMine = message.role === 'user';
    return (
      <div className={`my-3 flex gap-3 ${isMine ? 'flex-row-reverse' : ''}`}>
        <span
          aria-hidden
          className={`grid size-9 shrink-0 place-items-center rounded-full text-xs font-bold max-sm:hidden ${isMine ? 'bg-amber-300' : 'bg-teal-900 text-white'}`}
        >
          {isMine ? 'You' : 'AI'}
        </span>
        <div className={`min-w-0 flex-1 ${isMine ? '[&_.rg-actions]:justify-end' : ''}`}>
          <div className={isMine ? '' : 'rounded-2xl rounded-ss-none bg-white px-4 py-2 shadow-sm'}>
            <Stock name="content" />
          </div>
          <Stock name="actions" />
        </div>
      </div>
    );
  },
  Welcome: () => (
    <div className="pt-[8vh] text-teal-950">
      <h2 className="font-serif text-4xl italic sm:text-5xl">Let’s sort it out.</h2>
      <p className="mt-3 max-w-md">I can track a parcel or refund an order, and I ask first.</p>
      <p className="mt-3 max-w-md text-sm text-stone-600">
        Simple rules answer, and each request begins with the same sample orders. <b>Careful</b> also reads the related
        help pages. <b>Urgent</b> hurries a parcel or a refund.
      </p>
    </div>
  ),
  Suggestions: ({ suggestions, dispatch }) => (
    <div className="mb-3 grid gap-2 empty:hidden sm:grid-cols-3">
      {suggestions.map((text) => (
        <button
          key={text}
          type="button"
          onClick={(event) => event.detail < 2 && dispatch({ type: 'send', text })}
          className="cursor-pointer rounded-md border-b-4 border-amber-400 bg-white p-3 text-start text-sm hover:bg-amber-50"
        >
          {text}
        </button>
      ))}
    </div>
  ),
  h2: ({ children }) => <h2 className="font-serif text-xl font-normal text-teal-900 italic">{children}</h2>,
};

function stateOf({ working, status }: ListedThread) {
  if (working) return en.threadWorking;
  if (status === 'error') return en.threadFailed;
  return status?.startsWith('awaiting') && en.threadWaiting;
}

const Row: ListComponents['Row'] = ({ thread, open }) => (
  <div
    className={`flex items-center border-s-4 ${thread.isCurrent ? 'border-amber-300 bg-white/10' : 'border-transparent'}`}
  >
    <button
      type="button"
      onClick={open}
      aria-current={thread.isCurrent}
      className="min-w-0 flex-1 cursor-pointer p-2 text-start"
    >
      <span className="block truncate">{thread.label}</span>
      <span className="text-xs text-amber-200">
        {en.threadDate(new Date(thread.updatedAt), thread.hasTwin)} <b>{stateOf(thread)}</b>
      </span>
    </button>
    <Stock name="actions" />
  </div>
);

const plugins = [
  modelPicker({
    models: [
      { id: 'quick', label: 'Quick' },
      { id: 'careful', label: 'Careful' },
    ],
  }),
  composerToggle({ name: 'urgent', label: 'Urgent' }),
  commandMenu({
    commands: [
      { name: 'track', description: 'Track a parcel', text: prompts[0] },
      { name: 'new', description: 'Begin a new request', run: threads.create },
    ],
    mentions: [
      { id: '1042', label: 'order-1042', description: 'Stoneware teapot' },
      { id: '1057', label: 'order-1057', description: 'Linen apron' },
    ],
  }),
];

function Support() {
  const { session, threads: all, currentId, problems } = useThreads(threads);
  const [isListOpen, setListOpen] = useState(false);
  return (
    <div className="grid h-dvh grid-cols-1 grid-rows-[auto_minmax(0,1fr)] text-stone-900 md:grid-cols-[19rem_minmax(0,1fr)]">
      <header className="col-span-full flex flex-wrap items-center gap-x-4 bg-amber-300 py-2 ps-4 pe-2">
        <h1 className="font-serif text-xl font-bold text-teal-950 max-md:flex-1">Sample Shop</h1>
        <p className="truncate text-sm max-md:order-last max-md:w-full md:flex-1">
          {all.find(({ id }) => id === currentId)?.title}
        </p>
        <button
          type="button"
          aria-expanded={isListOpen}
          onClick={() => setListOpen(!isListOpen)}
          className="py-1 text-sm underline md:hidden"
        >
          Requests
        </button>
        {createElement('example-menu')}
      </header>
      <ThreadList
        threads={threads}
        components={{ Row }}
        onChoose={() => setListOpen(false)}
        strings={{
          threads: 'Requests',
          newThread: 'New request',
          searchThreads: 'Search requests',
          importThread: 'Import a request',
          noThreads: 'No requests yet.',
        }}
        className={`[--rg-accent:#fcd34d] [--rg-background:#134e4a] [--rg-border:#2b6a64] [--rg-color-scheme:dark] [--rg-muted:#b9dcd6] [--rg-surface:#042f2e] [--rg-text:#fff] md:block ${isListOpen ? '' : 'hidden'}`}
      />
      <main className={`flex-col md:flex ${isListOpen ? 'hidden' : 'flex'}`}>
        <p role="alert" className="bg-amber-100 px-4 text-sm not-empty:py-2 md:hidden">
          {problems.map((problem) => en.storageProblem(problem)).join(' ')}
        </p>
        {session && (
          <Chat
            session={session}
            className="min-h-0 flex-1"
            components={components}
            toolCards={{ find_order: OrderCard }}
            plugins={plugins}
            attachments={false}
            suggestions={prompts}
            strings={{ placeholder: 'Ask about an order, or type / or @' }}
            classNames={{
              chat: 'bg-[#f7f0e1]',
              bubble: 'rounded-2xl rounded-se-none bg-teal-900 text-white',
              approval: 'border-2 border-amber-400 bg-amber-50',
              composer: 'rounded-md border-2 border-teal-900 shadow-[4px_4px_0_#134e4a]',
              send: 'rounded-md bg-amber-300 px-4 text-teal-950',
              markdown: { th: 'bg-teal-900 text-white', li: 'marker:text-amber-700' },
            }}
          />
        )}
      </main>
    </div>
  );
}

createRoot(document.querySelector('#root') as HTMLElement).render(<Support />);
