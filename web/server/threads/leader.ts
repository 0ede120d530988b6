// One thread on one server. As with tabs, one server leads it: that one alone reduces, makes requests and writes. Any
// other loads what it stores, and passes actions on to it. A server comes to lead by writing the next entry, and nothing
// that it has decided takes effect before that.
import type { CallResult, DeviceAction, PostedAction, Receipt } from '../../features/threads/remote/contract.ts';
import { createSaver, type Saver } from '../../features/threads/saver.ts';
import { asTitle, firstWords } from '../../features/threads/title.ts';
import type { Entry } from '../../features/threads/types.ts';
import type { Protocol, Tool } from '../../session/options.ts';
import { type OpenSession, openSession } from '../../session/session.ts';
import type { Snapshot } from '../../session/snapshot.ts';
import type { UserAction } from '../../session/types.ts';
import { serverCore } from '../../wasm/server.ts';
import { HttpError } from '../http.ts';
import { sleep } from '../waiting.ts';
import { beatOf, DeviceCalls } from './device-calls.ts';
import { EntryNotes } from './entry-notes.ts';
import { withDevice, withGuarded } from './equipment.ts';
import type { ThreadsHost } from './host.ts';
import { type Caller, sessionOptionsFor } from './led-session.ts';
import { Pace, STREAMING_SAVE_MS } from './pace.ts';
import type { ThreadRow } from './table.ts';
import { Tenure } from './tenure.ts';

const STORE_RETRY_MS = 500;
/** The raw stream is most of what a run adds, so a thread is written anew once it has grown by this share. */
const GROWTH_MAX = 1 / 4;
/** These can begin a turn. An owner with no room left can still do all else, and so end the turn that is open. */
const OPENING: DeviceAction['type'][] = ['send', 'sendQueued', 'edit', 'regenerate'];

/** Whether the core will go on by itself, though no request is under way. */
function hasMoreToDo({ run, queue, messages }: Snapshot): boolean {
  if (run.working || run.stop === 'requested' || (run.status === 'done' && queue.some(({ held }) => !held)))
    return true;
  const parts = messages.at(-1)?.parts ?? [];
  return parts.some((part) => part.type === 'tool' && part.status === 'cancelling' && !part.outcomeUnknown);
}

export interface LeaderEvents {
  /** The first entry is stored. */
  created(title: string, text: string): void;
  /** It has begun or ceased to work on the thread, or has closed. */
  changed(): void;
}

export class Leader {
  readonly #host: ThreadsHost;
  readonly #owner: string;
  readonly #id: string;
  readonly #protocol: Protocol;
  readonly #events: LeaderEvents;
  readonly #core: OpenSession;
  readonly #saver: Saver;
  readonly #notes = new EntryNotes();
  readonly #calls: DeviceCalls;
  readonly #tenure: Tenure;
  readonly #pace: Pace;
  readonly #tools: Record<string, Tool> = Object.create(null);
  #caller: Caller;
  /** What the head becomes with the entry in hand. */
  #next: { row: ThreadRow; isBusy: boolean } | undefined;
  #turn: Promise<unknown> = Promise.resolve();
  #leading = false;
  #isStoreDown = false;
  #unsettled = 0;
  #diagnosticsTold = 0;
  #usedAt: number | undefined;
  closed = false;

  constructor(host: ThreadsHost, owner: string, id: string, protocol: Protocol, caller: Caller, events: LeaderEvents) {
    this.#host = host;
    this.#owner = owner;
    this.#id = id;
    this.#protocol = protocol;
    this.#caller = caller;
    this.#events = events;
    this.#calls = new DeviceCalls(host.limits.leaseMs, () => this.#saver.changed(true));
    this.#pace = new Pace(host.turns, () => this.#saver.flush());
    const isAtWork = async (ticket: string) =>
      (await host.logs.leases.read(beatOf(owner, ticket), 0)).records.length > 0;
    this.#tenure = new Tenure(host, owner, id, {
      take: (posted) => void this.take(posted).catch(host.hooks.describe),
      tick: () => this.#calls.dropVanished(isAtWork, (id) => this.#core.runner.dispatch({ type: 'vanish', id })),
      lost: () => this.close(),
    });
    const options = sessionOptionsFor(host, {
      ...{ owner, threadId: id, protocol, deleted: this.#tenure.deleted, pace: this.#pace.hold },
      caller: () => this.#caller,
      confirm: (saved) => this.#confirm(saved),
      guarded: (...given) => {
        if (!this.#leading) return;
        this.#notes.tiers = withGuarded(this.#notes.tiers, ...given);
        this.#equip();
      },
      over: () => this.#tenure.eraseIfDeleted(),
    });
    this.#core = openSession(
      {
        ...options,
        tools: this.#tools,
        onInput: (input) => {
          host.options.onThreadInput?.({ owner, threadId: id, input });
          if (this.#leading) this.#changed('action' in input);
        },
        onData: (name, data) => {
          this.#notes.news.data.push([name, data]);
          this.#changed(false);
        },
      },
      {
        route: (action) => this.#core.perform(action),
        beforeEffect: async (effect, signal) => {
          this.#usedAt = Date.now();
          await this.#saver.beforeEffect(effect, signal);
          if (effect.type === 'fetch') return;
          const { carryOut } = this.#calls;
          this.#tools[effect.name] = { run: (_, call) => carryOut(call), undo: (_, __, call) => carryOut(call) };
          await this.#calls.offer(effect, signal, this.#caller.device);
        },
      },
      serverCore(),
    );
    this.#saver = createSaver(
      id,
      { read: (_, after) => this.#read(after), write: (_, entry) => this.#write(entry) },
      {
        streamingSaveMs: STREAMING_SAVE_MS,
        growthMax: GROWTH_MAX,
        info: () => (this.#leading && this.#exists() ? this.#row() : undefined),
        isWorking: () => this.#isBusy(),
        load: (text) => this.#load(text),
        save: (whole) => this.#save(whole),
        saved() {},
        report: (problem) => {
          this.#isStoreDown = problem !== undefined && problem.code !== 'conflict';
          if (problem && this.#isStoreDown) host.hooks.describe(new Error(problem.message));
          // A first entry is made afresh by the device's next try.
          if (problem?.code === 'conflict' || (problem && !this.#tenure.head) || this.#core.engine.failure())
            this.close();
        },
      },
    );
  }

  get isAtWork(): boolean {
    return this.#tenure.isAtWork;
  }

  memory(): number {
    return this.#core.engine.memory();
  }

  /**
   * Performs a device's action, unless it has been performed. Gives its receipt once that is stored, or the lease of
   * another server that leads, or nothing if this leader has lost the thread and closed.
   */
  async take(posted: PostedAction, request = this.#caller.request): Promise<Receipt | string | undefined> {
    const turn = this.#turn.then(async () => {
      const { action, seen } = posted;
      const [other, full] = await Promise.all([
        this.isAtWork ? undefined : this.#catchUp(),
        OPENING.includes(action.type) && this.#host.usage.refusal(this.#owner, JSON.stringify(action).length),
      ]);
      if (this.closed || this.#notes.receipts.has(posted.actionId)) return;
      if (other) return other;
      this.#meet(posted, request);
      this.#lead();
      // Nothing may come between a user's action and its receipt, or an entry could hold the one without the other.
      const refused =
        full || (action.type === 'claim' ? await this.#claim(action.ticket) : this.#perform(action, seen));
      this.#notes.record(posted.actionId, refused);
      this.#saver.changed(true);
    });
    this.#turn = turn.catch(() => {});
    const other = await turn;
    if (other) return other;
    const isSaved = await this.#saver.flush();
    if (this.closed && !this.#isStoreDown) return;
    if (this.closed || !isSaved) throw new HttpError(503, 'not_saved', 'The conversation could not be saved.');
    return { revision: this.#tenure.revision, refused: this.#notes.receipts.get(posted.actionId) || undefined };
  }

  /** Lets go of the thread. A run that it began goes on, for the next leader to rejoin. */
  close(): void {
    if (this.closed) return;
    this.closed = true;
    this.#leading = false;
    this.#saver.close();
    this.#core.session.dispose();
    this.#tenure.end();
    this.#events.changed();
  }

  /** Loads what other servers have stored, and gives the lease of one that still leads. */
  async #catchUp(): Promise<string | undefined> {
    if (this.closed) return;
    try {
      await this.#saver.catchUp();
    } catch (error) {
      this.close();
      throw error;
    }
    return this.#leading ? undefined : this.#tenure.liveLease();
  }

  async #read(after: number): Promise<Entry[]> {
    const entries = await this.#tenure.read(after);
    const { revision } = this.#tenure;
    // What this server has decided since, or what the store has lost, cannot be taken out of the core again.
    if (revision < after || (revision > after && !this.#saver.isSaved())) this.close();
    return this.closed ? [] : entries;
  }

  #load(text: string): void {
    this.#leading = false;
    this.#notes.load(text, (entry) => {
      this.#core.runner.dispatch({ type: 'load', entry });
      if (this.#core.engine.fault()) throw new Error(this.#core.engine.fault());
    });
  }

  /** A turn has the tools, the mode and the body of the device that began it. Others can add to them. */
  #meet({ action, setup, device }: PostedAction, request: Request): void {
    const before = this.#caller;
    this.#caller = { ...before, request };
    if (!setup) return;
    const opensTurn = OPENING.includes(action.type) && !this.#snapshot().run.working;
    this.#notes.page = withDevice(opensTurn ? undefined : this.#notes.page, setup);
    this.#caller.setup = { ...setup, body: setup.body ?? (opensTurn ? undefined : before.setup.body) };
    if (Object.keys(setup.tools ?? {}).length > 0) this.#caller.device = device;
  }

  #lead(): void {
    const isNew = !this.#leading;
    this.#leading = true;
    this.#equip();
    if (!isNew) return;
    if (this.#tenure.head?.leader) this.#notes.reindex();
    this.#core.runner.dispatch({ type: 'lead' });
  }

  #equip(): void {
    const { page, tiers } = this.#notes;
    const asks = Boolean(tiers.asks || page.asks);
    this.#core.runner.dispatch({ type: 'equip', page: page.tools, server: tiers.tools, asks });
    if (this.#core.engine.fault()) throw new Error(this.#core.engine.fault());
  }

  /** This and the next give the reason for a refusal, or an empty text. */
  async #claim(ticket: string): Promise<string> {
    await this.#host.logs.leases.append(beatOf(this.#owner, ticket), ['1']);
    return this.#calls.claim(ticket);
  }

  #perform(action: UserAction | CallResult, seen?: number): string {
    if (action.type === 'result') return this.#calls.report(action);
    const before = this.#snapshot().diagnostics.length;
    this.#tellDiagnostics();
    this.#unsettled++;
    void this.#core
      .perform(action.type === 'resume' ? { type: 'resume' } : { type: 'relay', action, seen })
      .then(() => {
        this.#unsettled--;
        this.#changed(true);
      });
    const { diagnostics } = this.#snapshot();
    const refusal = diagnostics.slice(before).find(({ code }) => code === 'action_not_allowed');
    // Only the device that asked is told of a refusal.
    if (refusal) this.#diagnosticsTold = diagnostics.length;
    return refusal?.message ?? '';
  }

  #snapshot(): Snapshot {
    return this.#core.session.getSnapshot();
  }

  /** A thread is stored from its first message on. */
  #exists(): boolean {
    return this.#tenure.head !== undefined || this.#snapshot().messages.length > 0;
  }

  #isBusy(): boolean {
    return !this.#core.runner.isIdle() || this.#unsettled > 0 || hasMoreToDo(this.#snapshot());
  }

  #row(): ThreadRow {
    const snapshot = this.#snapshot();
    const { status, working } = snapshot.run;
    const title = this.#tenure.head?.title ?? asTitle(firstWords(snapshot));
    const updatedAt = Math.max(this.#usedAt ?? 0, this.#tenure.head?.updatedAt ?? 0) || Date.now();
    return { id: this.#id, title, updatedAt, status, working };
  }

  #changed(isAction: boolean): void {
    this.#saver.changed(this.#pace.isDue(isAction));
  }

  #tellDiagnostics(): void {
    const { diagnostics } = this.#snapshot();
    this.#notes.news.diagnostics = this.#notes.news.diagnostics.concat(diagnostics.slice(this.#diagnosticsTold));
    this.#diagnosticsTold = diagnostics.length;
  }

  /** The saver may ask for a whole entry in place of the one that it has just been given. */
  #save(whole: boolean): string | undefined {
    const core = this.#core.engine.save(whole);
    if (!whole || !this.#tenure.head) {
      this.#pace.saved();
      this.#tellDiagnostics();
      const hasNotes = this.#notes.begin({ busy: this.#unsettled > 0, calls: this.#calls.list() });
      this.#next = { row: this.#row(), isBusy: this.#isBusy() };
      const isHeadTrue = this.#next.isBusy ? this.isAtWork : !this.#tenure.head?.leader;
      if (!core && !hasNotes && isHeadTrue) return;
    }
    return this.#notes.text(this.#tenure.revision + 1, core, whole ? this.#protocol : undefined);
  }

  async #write(entry: Entry): Promise<boolean> {
    if (!this.#next) return false;
    const { row, isBusy } = this.#next;
    const { head, isAtWork } = this.#tenure;
    const flush = this.#notes.hasReceipts() || !isBusy;
    // Text is indexed when the run moves on, and not at each token.
    const isStep = flush || row.status !== head?.status;
    const passages = isStep ? this.#notes.unindexed() : [];
    if (!(await this.#tenure.write({ row, entry, passages, flush }, isBusy))) return false;
    if (isStep) this.#notes.indexed();
    if (!head) this.#events.created(row.title, firstWords(this.#snapshot()));
    // A failed try at this entry may have given up the lease already.
    if (!isAtWork || !isBusy) this.#events.changed();
    return true;
  }

  async #confirm(saved = false): Promise<void> {
    // The effect that asks may be the core's first word, and the change behind it is noted only after that.
    await Promise.resolve();
    if (saved || !this.isAtWork) while (!(await this.#saver.flush()) && !this.closed) await sleep(STORE_RETRY_MS);
    if (this.closed) throw new Error('This server no longer leads the conversation.');
  }
}
