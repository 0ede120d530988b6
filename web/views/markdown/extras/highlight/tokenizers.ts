// The page's one worker, and the tokenizer in the page that stands in where no worker can run.
import { connect, WORKER_NAME } from './messages.ts';
import { importShiki, SHIKI_MODULES } from './shiki.ts';
import { createTokenizer, type Tokenizer } from './tokenizer.ts';

declare const trustedTypes:
  | { createPolicy(name: string, rules: object): { createScriptURL(url: string): string } }
  | undefined;

const PAGE_SLICE_MS = 6;

let inWorker: Promise<Tokenizer | undefined> | undefined;
let inPage: Promise<Tokenizer> | undefined;

export function tokenizerInPage(): Promise<Tokenizer> {
  inPage ??= importShiki().then((shiki) => createTokenizer(shiki, PAGE_SLICE_MS));
  return inPage;
}

/** Gives nothing if the CSP or the way that the page was bundled allows no worker. */
export function tokenizerInWorker(): Promise<Tokenizer | undefined> {
  inWorker ??= startWorker();
  return inWorker;
}

async function startWorker(): Promise<Tokenizer | undefined> {
  try {
    // Vite's build and webpack's kin make a worker of this very expression. The latter give a module its file's URL.
    if ((import.meta as { env?: { PROD?: boolean } }).env?.PROD || import.meta.url.startsWith('file:')) {
      return await connect(new Worker(new URL('./highlight-worker.js', import.meta.url), { type: 'module' }), []);
    }
    // esbuild does not, but it gives a lazy module a file of its own, as a page with no bundler has.
    const { address } = await import('./highlight-chunk.ts');
    // Without code splitting that file is the whole app, which must not run a second time.
    if (address === import.meta.url) return undefined;
    const worker = new Worker(trusted(fromThisOrigin(address)), { type: 'module', name: WORKER_NAME });
    return await connect(worker, mappedAddresses());
  } catch {
    return undefined;
  }
}

/** A worker's script cannot come from a CDN, but what it imports can. */
function fromThisOrigin(address: string): string {
  if (new URL(address).origin === origin) return address;
  return URL.createObjectURL(new Blob([`import ${JSON.stringify(address)}`], { type: 'text/javascript' }));
}

function trusted(address: string): string {
  if (typeof trustedTypes === 'undefined') return address;
  return trustedTypes.createPolicy(WORKER_NAME, { createScriptURL: () => address }).createScriptURL(address);
}

function mappedAddresses(): string[] {
  try {
    return SHIKI_MODULES.map((name) => import.meta.resolve(name));
  } catch {
    // A bundled page has no import map.
    return [];
  }
}
