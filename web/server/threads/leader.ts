// One thread on one server. As with tabs, one server leads it: that one alone reduces, makes requests and writes. Any
// other loads what it stores, and passes actions on to it. A server comes to lead by writing the next entry, and nothing
// that it has decided takes effect before that.
import type { CallResult, PostedAction, Receipt } from '../../features/threads/remote/contract.ts';
import { createSaver, type Saver } from '../../features/threads/saver.ts';
import { asTitle, firstWords } from '../../features/threads/title.ts';
import type { Entry } from '../../features/threads/types.ts';
import type { Protocol, Tool } from '../../session/options.ts';
import { type OpenSession, openSession } from '../../session/session.ts';
import type { Snapshot } from '../../session/snapshot.ts';
import type { UserAction } from '../../session/types.ts';
import { serverCore } from '../../wasm/server.ts';
import { HttpError, isObject } from '../http.ts';
import { sleep } from '../waiting.ts';
import { DeviceCalls } from './device-calls.ts';
import { EntryNotes } from './entry-notes.ts';
import type { Steering, ThreadsHost } from './host.ts';
import { type Lease, takeLease } from './lease.ts';
import { type Caller, sessionOptionsFor } from './led-session.ts';
import type { ThreadHead, ThreadRow } from './table.ts';

/** Devices see only what is stored, so text is stored this often. */
const STREAMING_SAVE_MS = 50;
/** This many chunks at the start of a response are each stored at once, so that the first token does not wait. */
const EAGER_SAVES = 8;
const STORE_RETRY_MS = 500;

export const deletedThread = () => new HttpError(410, 'deleted', 'This conversation has been deleted.');
export const beatOf = (owner: string, ticket: string) => JSON.stringify([owner, ticket]);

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
  readonly #deleted = new AbortController();
  readonly #tools: Record<string, Tool> = Object.create(null);
  #caller: Caller;
  #head: ThreadHead | undefined;
  #lease: Lease | undefined;
  /** What the head becomes with the entry in hand. */
  #next: { row: ThreadRow; isBusy: boolean } | undefined;
  #turn: Promise<unknown> = Promise.resolve();
  #leading = false;
  #isStoreDown = false;
  #unsettled = 0;
  #diagnosticsTold = 0;
  #eagerSaves = 0;
  #savedAt = 0;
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
    const options = sessionOptionsFor(host, {
      ...{ owner, threadId: id, protocol, deleted: this.#deleted.signal },
      caller: () => this.#caller,
      confirm: (saved) => this.#confirm(saved),
      guarded: (...given) => this.#takeTiers(...given),
      over: async () => void ((await this.#readHead())?.deleted && (await host.erase(owner, id))),
    });
    this.#core = openSession(
      {
        ...options,
        tools: this.#tools,
        onInput: (input) => this.#leading && this.#changed('action' in input),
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
        info: () => (this.#leading && this.#exists() ? this.#row() : undefined),
        isWorking: () => this.#isBusy(),
        load: (text) => this.#load(text),
        save: (whole) => this.#save(whole),
        saved() {},
        report: (problem) => {
          this.#isStoreDown = problem !== undefined && problem.code !== 'conflict';
          if (problem && this.#isStoreDown) host.hooks.describe(new Error(problem.message));
          // A first entry is made afresh by the device's next try.
          if (problem?.code === 'conflict' || (problem && !this.#head) || this.#core.engine.failure()) this.close();
        },
      },
    );
  }

  get isAtWork(): boolean {
    return this.#lease !== undefined;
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
      const other = this.#lease ? undefined : await this.#catchUp();
      if (this.closed || this.#notes.receipts.has(posted.actionId)) return;
      if (other) return other;
      const setup = posted.setup ?? this.#caller.setup;
      this.#caller = { request, setup, device: posted.device ?? this.#caller.device };
      this.#lead();
      const { action, seen } = posted;
      // Nothing may come between a user's action and its receipt, or an entry could hold the one without the other.
      const refused = action.type === 'claim' ? await this.#claim(action.ticket) : this.#perform(action, seen);
      this.#notes.record(posted.actionId, refused);
      this.#saver.changed(true);
    });
    this.#turn = turn.catch(() => {});
    const other = await turn;
    if (other) return other;
    const isSaved = await this.#saver.flush();
    if (this.closed && !this.#isStoreDown) return;
    if (this.closed || !isSaved) throw new HttpError(503, 'not_saved', 'The conversation could not be saved.');
    return { revision: this.#head?.revision ?? 0, refused: this.#notes.receipts.get(posted.actionId) || undefined };
  }

  /** Lets go of the thread. A run that it began goes on, for the next leader to rejoin. */
  close(): void {
    if (this.closed) return;
    this.closed = true;
    this.#leading = false;
    this.#saver.close();
    this.#core.session.dispose();
    this.#lease?.release();
    this.#lease = undefined;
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
    const lease = this.#head?.leader;
    if (!lease || this.#leading) return;
    return (await this.#host.logs.leases.read(lease, 0)).records.length > 0 ? lease : undefined;
  }

  async #read(after: number): Promise<Entry[]> {
    const { head, entries = [] } = (await this.#host.files.read(this.#owner, this.#id, after)) ?? {};
    if (head?.deleted) throw deletedThread();
    const revision = head?.revision ?? 0;
    // What this server has decided since, or what the store has lost, cannot be taken out of the core again.
    if (revision < after || (revision > after && !this.#saver.isSaved())) this.close();
    this.#head = head;
    return this.closed ? [] : entries;
  }

  #load(text: string): void {
    this.#leading = false;
    this.#notes.load(text, (entry) => {
      this.#core.runner.dispatch({ type: 'load', entry });
      if (this.#core.engine.fault()) throw new Error(this.#core.engine.fault());
    });
  }

  #lead(): void {
    const isNew = !this.#leading;
    this.#leading = true;
    this.#equip();
    if (!isNew) return;
    if (this.#head?.leader) this.#notes.reindex();
    this.#core.runner.dispatch({ type: 'lead' });
  }

  #equip(): void {
    const { tools: page, approvalMode } = this.#caller.setup;
    const { tools: server, asks } = this.#notes.tiers;
    this.#core.runner.dispatch({ type: 'equip', page, server, asks: asks || approvalMode === 'ask' });
    if (this.#core.engine.fault()) throw new Error(this.#core.engine.fault());
  }

  readonly #takeTiers: Steering['guarded'] = (tools, risks = {}, mode = undefined) => {
    if (!this.#leading) return;
    const known = new Map(Object.entries(this.#notes.tiers.tools));
    for (const name of new Set([...Object.keys(tools), ...Object.keys(risks)])) {
      const executes = Object.hasOwn(tools, name) ? Boolean(tools[name]?.execute) : known.get(name)?.executes;
      known.set(name, { risk: risks[name]?.risk, executes });
    }
    this.#notes.tiers = { tools: Object.fromEntries(known), asks: mode === 'ask' };
    this.#equip();
  };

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
    return this.#head !== undefined || this.#snapshot().messages.length > 0;
  }

  #isBusy(): boolean {
    return !this.#core.runner.isIdle() || this.#unsettled > 0 || hasMoreToDo(this.#snapshot());
  }

  #row(): ThreadRow {
    const snapshot = this.#snapshot();
    const { status, working } = snapshot.run;
    const title = this.#head?.title ?? asTitle(firstWords(snapshot));
    const updatedAt = Math.max(this.#usedAt ?? 0, this.#head?.updatedAt ?? 0) || Date.now();
    return { id: this.#id, title, updatedAt, status, working };
  }

  #changed(isAction: boolean): void {
    if (isAction) this.#eagerSaves = EAGER_SAVES;
    this.#saver.changed(this.#eagerSaves-- > 0 || Date.now() - this.#savedAt >= STREAMING_SAVE_MS);
  }

  #tellDiagnostics(): void {
    const { diagnostics } = this.#snapshot();
    this.#notes.news.diagnostics = this.#notes.news.diagnostics.concat(diagnostics.slice(this.#diagnosticsTold));
    this.#diagnosticsTold = diagnostics.length;
  }

  /** The saver may ask for a whole entry in place of the one that it has just been given. */
  #save(whole: boolean): string | undefined {
    const core = this.#core.engine.save(whole);
    if (!whole || !this.#head) {
      this.#savedAt = Date.now();
      this.#tellDiagnostics();
      const standing = { busy: this.#unsettled > 0, calls: this.#calls.list(), tiers: this.#notes.tiers };
      const hasNotes = this.#notes.begin(standing);
      this.#next = { row: this.#row(), isBusy: this.#isBusy() };
      const isHeadTrue = this.#next.isBusy ? this.isAtWork : !this.#head?.leader;
      if (!core && !hasNotes && isHeadTrue) return;
    }
    return this.#notes.text(core, whole ? this.#protocol : undefined);
  }

  async #write(entry: Entry): Promise<boolean> {
    if (!this.#next) return false;
    const { row, isBusy } = this.#next;
    const held = this.#lease;
    const lease = isBusy ? (held ?? (await this.#takeLease())) : undefined;
    // Text is indexed when the run moves on, and not at each token.
    const isStep = this.#notes.hasReceipts() || row.status !== this.#head?.status || !isBusy;
    const passages = isStep ? this.#notes.unindexed() : [];
    const change = { row, leader: lease?.id, entry, passages, flush: this.#notes.hasReceipts() || !isBusy };
    const isNew = !this.#head;
    // From here on another server may take the thread, so an action must look first.
    if (!isBusy) this.#lease = undefined;
    let isWritten = false;
    try {
      isWritten = await this.#host.files.write(this.#owner, change);
    } finally {
      if (isWritten && !this.closed) this.#lease = lease;
      for (const each of new Set([held, lease])) if (each !== this.#lease) each?.release();
    }
    if (!isWritten) {
      this.#hear(await this.#readHead());
      return false;
    }
    this.#head = { ...row, revision: entry.revision, leader: lease?.id };
    if (isStep) this.#notes.indexed();
    if (isNew) this.#events.created(row.title, firstWords(this.#snapshot()));
    // A failed try at this entry may have given up the lease already.
    if (held !== lease || !isBusy) this.#events.changed();
    return true;
  }

  #takeLease(): Promise<Lease> {
    const { logs, hooks } = this.#host;
    const isAtWork = async (ticket: string) =>
      (await logs.leases.read(beatOf(this.#owner, ticket), 0)).records.length > 0;
    return takeLease(this.#host, this.#owner, {
      take: (posted) => void (isObject(posted) && this.take(posted).catch(hooks.describe)),
      hear: (head) => this.#hear(head),
      tick: async () => {
        this.#hear(await this.#readHead());
        await this.#calls.dropVanished(isAtWork, (id) => this.#core.runner.dispatch({ type: 'vanish', id }));
      },
    });
  }

  async #readHead(): Promise<ThreadHead | undefined> {
    return (await this.#host.table.read(this.#owner, this.#id, Number.MAX_SAFE_INTEGER))?.head;
  }

  #hear(head: ThreadHead | undefined): void {
    if (head?.id !== this.#id) return;
    const isOvertaken = this.#lease && head.leader !== this.#lease.id && head.revision > (this.#head?.revision ?? 0);
    if (head.deleted) this.#deleted.abort();
    if (head.deleted || isOvertaken) this.close();
  }

  async #confirm(saved = false): Promise<void> {
    // The effect that asks may be the core's first word, and the change behind it is noted only after that.
    await Promise.resolve();
    if (saved || !this.#lease) while (!(await this.#saver.flush()) && !this.closed) await sleep(STORE_RETRY_MS);
    if (this.closed) throw new Error('This server no longer leads the conversation.');
  }
}
