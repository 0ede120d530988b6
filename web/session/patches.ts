// Turns the core's patches into immutable snapshots in which what did not change keeps its identity.
import { type Fields, type JsonPatchOperation, patched, share } from './json-patch.ts';
import type { Snapshot } from './snapshot.ts';
import { recordGrowth } from './text-growth.ts';

/**
 * How a call's streaming arguments grew. Null: not at all. A string: this text was appended. For an array or object:
 * how its last child grew, that child's key, and the children added after it.
 */
export type Growth = null | string | [last: Growth, key: string, added: unknown[] | Fields];

/** One change to the snapshot. `key` names a message or a part. Key 0 is the conversation itself. */
export type PatchOperation =
  | ['field', 0, name: keyof Snapshot, value: unknown]
  | ['patch', key: number, name: 'state' | 'queue' | 'diagnostics' | 'stepTimes' | 'data', patch: JsonPatchOperation[]]
  | ['node', key: number, fields: Fields]
  | ['text' | 'append', key: number, text: string]
  | ['input', key: number, value: unknown]
  | ['grow', key: number, growth: Growth]
  | ['branches', key: number, kept: number, added: string[]]
  | ['children', key: number, kept: number, added: number[]];

export type Patch = PatchOperation[];

interface Entry {
  value: Fields;
  parent?: Entry;
  index: number;
  /** The patch that last copied this value and its list of children. A patch need copy them only once. */
  copiedIn?: Patch;
}

function grow(old: unknown, growth: Growth): unknown {
  if (!growth) return old;
  if (typeof growth === 'string') return old + growth;
  const [last, key, added] = growth;
  if (!Array.isArray(old)) {
    const fields = old as Fields;
    return last ? { ...fields, [key]: grow(fields[key], last), ...added } : { ...fields, ...added };
  }
  const items = old.concat(added);
  if (last) items[old.length - 1] = grow(old.at(-1), last);
  return items;
}

function changed(old: Fields, operation: Exclude<PatchOperation, { 0: 'node' | 'branches' | 'children' }>): Fields {
  switch (operation[0]) {
    case 'field':
      return { ...old, [operation[2]]: share(old[operation[2]], operation[3]) };
    case 'patch': {
      const value = patched(old[operation[2]], operation[3]);
      return value === old[operation[2]] ? old : { ...old, [operation[2]]: value };
    }
    case 'text':
      // A whole stored entry brings every text again.
      return old.text === operation[2] ? old : { ...old, text: operation[2] };
    case 'append': {
      const next = { ...old, text: old.text + operation[2] };
      recordGrowth(old, next, operation[2]);
      return next;
    }
    case 'input': {
      const input = share(old.input, operation[2]);
      return input === old.input ? old : { ...old, input };
    }
    case 'grow':
      return { ...old, input: grow(old.input, operation[2]) };
  }
}

/** Gives a function that takes each patch in turn and returns the snapshot after it. */
export function followPatches(): (patch: Patch) => Snapshot {
  const root: Entry = { value: { messages: [], state: undefined }, index: 0 };
  const entries = new Map([[0, root]]);
  let current: Patch;
  let lastBranches: string[] = [];

  function childrenToChange(entry: Entry): Fields[] {
    const name = entry === root ? 'messages' : 'parts';
    if (entry.copiedIn !== current) {
      entry.copiedIn = current;
      set(entry, { ...entry.value, [name]: (entry.value[name] as Fields[]).slice() });
    }
    return entry.value[name] as Fields[];
  }

  function set(entry: Entry, value: Fields): void {
    const { parent, index, value: old } = entry;
    entry.value = value;
    const siblings = parent?.value[parent === root ? 'messages' : 'parts'] as Fields[] | undefined;
    if (parent && value !== old && siblings?.[index] === old) childrenToChange(parent)[index] = value;
  }

  function setFields(key: number, fields: Fields): void {
    const entry = entries.get(key);
    const old = entry?.value;
    fields.key = key;
    if (fields.role || fields.type === 'subagent') fields.parts = old?.parts ?? [];
    if (fields.type === 'tool') fields.input = old?.input;
    if (old?.branches) fields.branches ??= old.branches;
    if (old && 'text' in old) fields.text = old.text;
    if (!entry) {
      entries.set(key, { value: fields, index: 0 });
      return;
    }
    const next = share(old, fields) as Fields;
    if (next !== entry.value && 'text' in next) recordGrowth(entry.value, next, '');
    set(entry, next);
  }

  function setBranches(entry: Entry, kept: number, added: string[]): void {
    if (kept < lastBranches.length || added.length > 0) lastBranches = lastBranches.slice(0, kept).concat(added);
    const { branches = [], ...others } = entry.value as { branches?: string[] };
    if (branches.length === lastBranches.length && branches.every((id, index) => id === lastBranches[index])) return;
    set(entry, lastBranches.length > 0 ? { ...others, branches: lastBranches } : others);
  }

  function setChildren(parent: Entry, kept: number, added: number[]): void {
    const children = childrenToChange(parent);
    children.length = kept;
    for (const key of added) {
      const child = entries.get(key) as Entry;
      child.parent = parent;
      child.index = children.push(child.value) - 1;
    }
  }

  function apply(operation: PatchOperation): void {
    const entry = entries.get(operation[1]) as Entry;
    if (operation[0] === 'node') setFields(operation[1], operation[2]);
    else if (operation[0] === 'branches') setBranches(entry, operation[2], operation[3]);
    else if (operation[0] === 'children') setChildren(entry, operation[2], operation[3]);
    else set(entry, changed(entry.value, operation));
  }

  return (patch) => {
    current = patch;
    for (const operation of patch) apply(operation);
    return root.value as unknown as Snapshot;
  };
}
