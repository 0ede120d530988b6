/** Posts to the reviewer's server. A refusal throws its message. */
export async function call<Reply>(route: string, body: object = {}): Promise<Reply> {
  const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  const response = await fetch(`/api/${route}`, init).catch(() => {
    throw new Error('The reviewer has stopped. Start it again with runglass review.');
  });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error.message);
  return reply;
}

/** Runs a step for the user, and shows what it says or why it failed. */
export type Attempt = (step: () => Promise<string | undefined>) => Promise<void>;
