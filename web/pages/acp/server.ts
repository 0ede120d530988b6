// The page's requests about the agent itself.
import { headers } from '../shared/server.ts';

/** Rejects with the server's own sentence. */
export async function ask<Answer>(op: string, fields: object = {}): Promise<Answer> {
  const response = await fetch('api/acp', {
    method: 'POST',
    headers: { ...headers, 'content-type': 'application/json' },
    body: JSON.stringify({ op, ...fields }),
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error.message);
  return answer;
}
