// What the question-answering agent can search.
export const passages = Object.entries({
  Stopping:
    'When you press Stop, the text freezes at once and no new tool starts. A tool that was at work shows an unknown outcome until there is evidence. The stop counts as confirmed only when the server says so.',
  Approvals:
    'An approval holds a call until a person decides. It keeps its scope and its decision in the timeline. An approval may expire, and an expired one can no longer be approved.',
  Redaction:
    'Secrets are overwritten before a log is exported. Authorization headers, passwords and keys with a known prefix go by default. A page can name further paths to hide.',
  Reconnecting:
    'A stream that ends without its final event is never a success. With a resume address, the session asks again from the last event that it accepted. A replay after a lost connection doubles no text.',
  Checks:
    'A run is done only if each check that it names has passed. A missing or failed check makes it a recoverable error, whatever its text says. Progress is a count of finished checks, never a percentage.',
  Latency:
    'Latency is split into queue, model, tools, validation and waiting for a person. A span counts only if both of its ends were observed. The remaining time is labelled unobserved.',
  Markdown:
    'Markdown is parsed as it streams, and no half-written marker shows. Raw HTML stays text. An image loads only when the reader asks for it, or the page lists its origin.',
  Protocols:
    'One reducer reads seven protocols. They are AI SDK, AG-UI, OpenAI Chat, OpenAI Responses, Anthropic, LangGraph and a native one. The native protocol is JSON events over SSE or NDJSON.',
}).map(([title, text]) => ({ title, text }));
