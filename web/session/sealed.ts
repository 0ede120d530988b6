// Texts in localStorage that only the holder of a secret can read, since the next user of a browser can read the rest.

const PREFIX = 'runglass-feedback-sealed ';
/** Earlier versions left events under this in plain text, with nothing to say whose they were. */
const PLAIN_PREFIX = 'runglass-feedback ';
const KEEP_MS = 7 * 24 * 60 * 60 * 1000;
const IV_BYTES = 12;

const bytesOf = (text: string) => new TextEncoder().encode(text);

async function keyFor(secret: string): Promise<CryptoKey> {
  const digest = await crypto.subtle.digest('SHA-256', bytesOf(secret));
  return crypto.subtle.importKey('raw', digest, 'AES-GCM', false, ['encrypt', 'decrypt']);
}

/** A browser may deny storage or find it full, plain http has no ciphers, and a server has no storage. */
async function stored<Result>(use: (storage: Storage) => Result | Promise<Result>): Promise<Result | undefined> {
  try {
    return await use(window.localStorage);
  } catch {
    return undefined;
  }
}

/** Gives the text's slot. Each has its own, so that tabs never write over each other. */
export const seal = (text: string, secret: string) =>
  stored(async (storage) => {
    const iv = crypto.getRandomValues(new Uint8Array(IV_BYTES));
    const sealed = await crypto.subtle.encrypt({ name: 'AES-GCM', iv }, await keyFor(secret), bytesOf(text));
    const slot = PREFIX + iv.join('.');
    storage.setItem(slot, JSON.stringify([Date.now(), [...iv], [...new Uint8Array(sealed)]]));
    return slot;
  });

/** Gives nothing for another secret. */
export const unseal = (slot: string, secret: string) =>
  stored(async (storage) => {
    const [, iv, sealed] = JSON.parse(storage.getItem(slot) ?? '');
    const cipher = { name: 'AES-GCM', iv: new Uint8Array(iv) };
    return new TextDecoder().decode(await crypto.subtle.decrypt(cipher, await keyFor(secret), new Uint8Array(sealed)));
  });

export const discard = (slot?: string) => slot && stored((storage) => storage.removeItem(slot));

/** Lists the slots of all users, and clears those that nobody came back for. */
export const sealedSlots = () =>
  stored((storage) =>
    Object.keys(storage).filter((slot) => {
      const isSealed = slot.startsWith(PREFIX);
      const isFresh = isSealed && Number.parseInt(storage.getItem(slot)?.slice(1) ?? '', 10) > Date.now() - KEEP_MS;
      if (!isFresh && (isSealed || slot.startsWith(PLAIN_PREFIX))) storage.removeItem(slot);
      return isFresh;
    }),
  );
