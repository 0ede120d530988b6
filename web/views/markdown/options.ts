export type MarkdownDialect = 'chat' | 'gfm' | 'commonmark';

export interface MarkdownOptions {
  /** The default is `chat`. */
  dialect?: MarkdownDialect;
  /** Origins whose images load without a click: `https://cdn.example.com`, `self` for relative URLs, or `*`. */
  imageOrigins?: readonly string[];
  /** Makes a `citation` element of each marker such as `[1]` or `[D1, D3]` that is no link. */
  citations?: boolean;
  limits?: {
    /** Of the text, in UTF-8. The default is 16 MiB. */
    textBytes?: number;
    /** What nests deeper shows as text. The default is 64. */
    markdownDepth?: number;
  };
}

type Description = [tag: string, text: string, ...namesAndValues: string[]];

/** One change to the tree. Node 0 is the root, and a text node has the tag `#text`. */
export type MarkdownPatch =
  | ['add', id: number, parent: number, ...Description]
  | ['set', id: number, ...Description]
  | ['text', id: number, removedFromEnd: number, added: string]
  | ['code', id: number, added: string]
  | ['close', id: number]
  | ['remove', id: number];

export interface MarkdownStream {
  /** Throws an error with the code `text_too_large` past the size limit, and keeps what it had. */
  push(text: string): void;
  end(): void;
  /** Ends a text that was cut off, so that it keeps the look it has. */
  stop(): void;
  /** All of the text so far, as safe HTML. */
  html(): string;
  /** What has changed since the last call. */
  patches(): MarkdownPatch[];
  dispose(): void;
}
