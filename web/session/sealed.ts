// Encrypted ("sealed") texts in localStorage. The next user of a browser can read all of localStorage, but can open
// a sealed text only by knowing the secret that it was sealed with. A "slot" is the localStorage key of one text.

const PREFIX = 'runglass-feedback-sealed ';
/** Earlier versions left events under this in plain text, with nothing to say whose they were. */
const PLAIN_PREFIX = 'runglass-feedback ';
const KEEP_MS = 7 * 24 * 60 * 60 * 1000;
const IV_BYTES = 12;
const KEY_BYTES = 32;
const LABEL_BYTES = 8;

const bytesOf = (text: string) => new TextEncoder().encode(text);

/** One hash gives the cipher's key and a label for the slots, so that a secret's texts are found without trying all. */
async function derive(secret: string) {
  const hash = new Uint8Array(await crypto.subtle.digest('SHA-512', bytesOf(secret)));
  return {
    slotPrefix: `${PREFIX}${hash.slice(-LABEL_BYTES).join('.')} `,
    key: () => crypto.subtle.importKey('raw', hash.slice(0, KEY_BYTES), 'AES-GCM', false, ['encrypt', 'decrypt']),
  };
}

/** A browser may deny storage or find it full, plain http has no ciphers, and a server has no storage. */
async function stored<Result>(use: (storage: Storage) => Result | Promise<Result>): Promise<Result | undefined> {
  try {
    return await use(window.localStorage);
  } catch {
    return undefined;
  }
}

/** Gives the text's slot. Each text has its own, so that tabs never write over each other. */
export const seal = (text: string, secret: string) =>
  stored(async (storage) => {
    const { slotPrefix, key } = await derive(secret);
    const iv = crypto.getRandomValues(new Uint8Array(IV_BYTES));
    const sealed = await crypto.subtle.encrypt({ name: 'AES-GCM', iv }, await key(), bytesOf(text));
    const slot = slotPrefix + iv.join('.');
    storage.setItem(slot, JSON.stringify([Date.now(), [...iv], [...new Uint8Array(sealed)]]));
    return slot;
  });

/** Opens those of `slots` that were sealed with this secret. */
export async function* unseal(slots: string[], secret: string): AsyncGenerator<{ slot: string; text: string }> {
  const { slotPrefix, key } = await derive(secret);
  for (const slot of slots.filter((slot) => slot.startsWith(slotPrefix))) {
    const text = await stored(async (storage) => {
      const [, iv, sealed] = JSON.parse(storage.getItem(slot) ?? '');
      const cipher = { name: 'AES-GCM', iv: new Uint8Array(iv) };
      return new TextDecoder().decode(await crypto.subtle.decrypt(cipher, await key(), new Uint8Array(sealed)));
    });
    if (text) yield { slot, text };
  }
}

export async function discard(slot?: string): Promise<void> {
  if (slot) await stored((storage) => storage.removeItem(slot));
}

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
