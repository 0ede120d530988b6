const url = 'http://localhost/api/chat';

/** The options of a page that writes its own history, and has every route of this kit. */
export const sessionOf = (kit) => ({
  url,
  cancel: `${url}/cancel`,
  lookup: `${url}/lookup`,
  feedback: `${url}/feedback`,
  resume: `${url}/resume?threadId={threadId}&runId={runId}`,
  headers: { 'x-user': 'sample-user' },
  fetch: (address, init) => kit.fetch(new Request(address, init)),
});
