// MCP allows dots, slashes and 128 characters in a tool's name. Providers refuse a whole request for one such name.

const LENGTH_MAX = 64;
/** What OpenAI, Anthropic and Gemini all take. */
const ACCEPTED = /^[A-Za-z_][\w-]{0,63}$/;

const plain = (name: string) => name.replace(/[^\w-]/g, '_').replace(/^(?![A-Za-z_])/, '_');

function hashOf(name: string): string {
  let hash = 0;
  for (let index = 0; index < name.length; index++) hash = (Math.imul(hash, 31) + name.charCodeAt(index)) >>> 0;
  return hash.toString(36);
}

/** The name by which the model knows a tool. It does not depend on the order of `all`, as stored threads hold it. */
export function nameForModel(name: string, all: readonly string[]): string {
  if (ACCEPTED.test(name)) return name;
  const base = plain(name);
  if (base.length <= LENGTH_MAX && all.every((other) => other === name || plain(other) !== base)) return base;
  const suffix = `_${hashOf(name)}`;
  return base.slice(0, LENGTH_MAX - suffix.length) + suffix;
}
