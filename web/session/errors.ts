export const messageOf = (error: unknown): string => String((error as Error | undefined)?.message || error);

/** A tool throws this to say that it stopped before it had any effect. */
export class ToolCancelled extends Error {
  constructor(message = 'The call was cancelled, and never ran.') {
    super(message);
  }
}
