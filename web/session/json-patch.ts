// Changes to immutable JSON values, after which what did not change keeps its identity.

export type Fields = Record<string, unknown>;

/** RFC 6902. */
export interface JsonPatchOperation {
  op: 'add' | 'remove' | 'replace' | 'move' | 'copy' | 'test';
  path: string;
  from?: string;
  value?: unknown;
}

const isObject = (value: unknown): value is Fields => typeof value === 'object' && value !== null;

/** Gives `next`, but reuses each part of `old` that has not changed, so that views can compare by identity. */
export function share(old: unknown, next: unknown): unknown {
  if (old === next || !isObject(old) || !isObject(next) || Array.isArray(old) !== Array.isArray(next)) return next;
  const keys = Object.keys(next);
  let same = keys.length === Object.keys(old).length;
  for (const key of keys) {
    if (Object.hasOwn(old, key)) next[key] = share(old[key], next[key]);
    same &&= next[key] === old[key];
  }
  return same ? old : next;
}

const stepsOf = (pointer: string) => pointer.split('/').map((step) => step.replace(/~1/g, '/').replace(/~0/g, '~'));

/** The core has applied the patch already, so every operation is known to be valid. */
export function patched(value: unknown, patch: JsonPatchOperation[]): unknown {
  // A pointer's first step is the empty text before its first slash.
  const holder: Fields = { '': value };
  const copies = new Set<unknown>();
  const read = (pointer: string) => stepsOf(pointer).reduce((at: unknown, step) => (at as Fields)[step], holder);

  function splice(pointer: string, removed: number, ...added: unknown[]): void {
    const steps = stepsOf(pointer);
    const last = steps.pop() as string;
    let parent = holder;
    for (const step of steps) {
      const child = parent[step] as Fields;
      if (!copies.has(child)) parent[step] = Array.isArray(child) ? [...child] : { ...child };
      parent = parent[step] as Fields;
      copies.add(parent);
    }
    if (Array.isArray(parent)) parent.splice(last === '-' ? parent.length : Number(last), removed, ...added);
    else if (added.length === 0) delete parent[last];
    // An assignment to `__proto__` would set the prototype.
    else Object.defineProperty(parent, last, { value: added[0], enumerable: true, writable: true, configurable: true });
  }

  for (const { op, path, from = '', value } of patch) {
    if (op === 'add') splice(path, 0, value);
    else if (op === 'remove') splice(path, 1);
    else if (op === 'replace') {
      const next = share(read(path), value);
      if (next !== read(path)) splice(path, 1, next);
    } else if (op !== 'test') {
      const taken = read(from);
      if (op === 'move') splice(from, 1);
      else copies.clear(); // What is in two places can no longer be changed in place.
      splice(path, 0, taken);
    }
  }
  return holder[''];
}
