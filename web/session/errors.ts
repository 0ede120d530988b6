/** Anything can be thrown, even a value that cannot be turned into text. */
export function messageOf(error: unknown): string {
  try {
    return String((error as Error | undefined)?.message || error);
  } catch {
    return 'An error with no message.';
  }
}

/** A tool throws this to say that it stopped before it had any effect. A page tool's own message reaches the model. */
export class ToolCancelled extends Error {
  constructor(message = 'This call was cancelled and never ran.') {
    super(message);
  }
}

/** A request got no answer. The message is the browser's, so a view says this in its own words. */
export class Unreachable extends Error {}
