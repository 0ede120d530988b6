// By the first cell of its row in docs/migrating.md, what takes a difference out of a step that either hook has played.

const sentIn = ({ requests }) => requests.flatMap(({ body }) => body.messages);
const shownIn = ({ messages, finishes }) => [
  ...messages,
  ...finishes.flatMap((each) => [each.message, ...each.messages]),
];
const partsOf = (messages) => messages.flatMap(({ parts }) => parts);
const textsOf = (messages) => partsOf(messages).filter(({ type }) => type === 'text');

export const DIFFERENCES = {
  'Text that was cut off'(step) {
    for (const part of textsOf([...shownIn(step), ...sentIn(step)])) part.state &&= 'done';
    for (const part of textsOf(sentIn(step))) part.text = part.text.replace(/\n\n\[interrupted: .*$/s, '');
  },
  "The server's `abort` chunk"({ finishes }) {
    for (const finish of finishes) if (finish.message.parts.at(-1)?.text?.startsWith('Aborted')) finish.isAbort = true;
  },
  '`onToolCall`'(step) {
    step.calls = step.calls.filter(({ toolName }) => toolName === 'clock' || toolName === 'locate');
  },
  'The `reason` of a decision'(step) {
    for (const { approval } of partsOf([...shownIn(step), ...sentIn(step)])) {
      if (approval?.approved) approval.reason = undefined;
    }
    for (const { approval } of partsOf(sentIn(step))) {
      if (approval?.reason)
        approval.reason = approval.reason.replace(/^The user declined this call.( Their reason: )?/, '') || undefined;
    }
  },
  'Request options'({ requests }) {
    for (const { headers, body } of requests) {
      const followsOutput = body.messages.at(-1).parts.some(({ type, toolName = type }) => toolName.endsWith('locate'));
      if (followsOutput) headers['x-once'] = body.top = undefined;
    }
  },
  Ids(step) {
    for (const message of [...shownIn(step), ...sentIn(step)]) message.messageId = undefined;
    for (const { body } of step.requests) if (!body.messageId?.startsWith('server')) body.messageId = undefined;
  },
};
