// A backend for `runglass/memory`, over sample data. It refuses to change one memory, to show a rollback.
import type { MemoryItem } from '../../features/memory/memory.ts';
import { badRequest, HttpError, readJson, requiredId } from '../../server/http.ts';
import { DEFAULT_LIMITS } from '../../server/server.ts';

const LOCKED = 'm-2';

const SAMPLES: MemoryItem[] = [
  { id: 'm-1', text: 'Sends the weekly update on Friday mornings.', origin: 'You said so in a chat on 6 February.' },
  { id: LOCKED, text: 'Works in the Europe/Lisbon time zone.', origin: 'From your workspace profile.' },
  { id: 'm-3', text: 'Prefers short emails with no greeting.', origin: 'Learned from drafts that you edited.' },
];

export function sampleMemories(first = SAMPLES, onChange?: (memories: MemoryItem[]) => void) {
  const memories = new Map(first.map((memory) => [memory.id, memory]));
  const list = () => [...memories.values()];

  async function answer(request: Request): Promise<object> {
    const body = await readJson(request, DEFAULT_LIMITS.controlBytes);
    if (body.action === 'list') return { memories: list() };
    const id = requiredId(body, 'id');
    if (!memories.has(id)) return { error: { message: 'It is no longer remembered.' } };
    if (id === LOCKED) return { error: { message: 'Your workspace profile sets this one.' } };
    if (body.action === 'delete') memories.delete(id);
    else if (body.action === 'edit' && typeof body.text === 'string') {
      memories.set(id, { id, text: body.text, origin: 'You wrote this.' });
    } else throw badRequest('"action" must be "list", "delete", or "edit" with a "text".');
    onChange?.(list());
    return {};
  }

  const route = (request: Request) =>
    answer(request).then(Response.json, (error) => {
      if (error instanceof HttpError) return error.toResponse();
      throw error;
    });
  return { list, route };
}
