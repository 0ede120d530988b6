// Decides by the words of a request what the support agent does. Each step is chosen once the one before it has run.
import type { ScriptCall, ScriptStep } from '../../../web/dev/testing/script.ts';
import { asksForBroader, keywordsOf } from '../search.ts';
import { helpPages, type Order, type Shop, searchHelp } from './shop.ts';

export interface Request {
  /** The user's messages, the latest last. */
  asked: string[];
  isCareful: boolean;
  isUrgent: boolean;
}

type Steps = Generator<ScriptStep>;

const asks = {
  refund: /\b(refund|money back|broken?|cracked|damaged)\b/i,
  track: /\b(where|track|status|arrived?|due|late|hurry|my (order|parcel)s?)\b/i,
  policy: /^\s*(how (do|does|long|much)|what (is|are|if))\b(?!.*\b(my|it)\b)/i,
  yes: /^(yes|ok(ay)?|sure|go ahead|do it)(,? please)?\W*$/i,
  end: /^(no\W*|never mind\W*|(no,? )?thank(s| you)\W*)$/i,
  chat: /^\W*(hi|hello|hey|help|yes)?\W*$/i,
};

const ABILITIES = `I can track or refund an order, and answer questions on ${new Intl.ListFormat('en').format(
  helpPages.map(({ title }) => title.toLowerCase()),
)}.`;

const read = (name: string, input: ScriptCall['input'], output: unknown): ScriptCall => ({
  name,
  risk: 'read',
  input,
  output,
});

function readPages(titles: string[]) {
  const pages = titles.flatMap((wanted) => helpPages.filter(({ title }) => title === wanted));
  return {
    calls: pages.map(({ title, text }) => read('read_help', { title }, text)),
    text: pages.map(({ title, text }) => `## ${title}\n\n${text}`).join('\n\n'),
  };
}

function* answerFromHelp({ asked, isCareful, isUrgent }: Request): Steps {
  const broad = asksForBroader(asked.at(-1) ?? '');
  const query = keywordsOf(asked.findLast((text) => !asksForBroader(text)) ?? '').join(' ');
  const found = searchHelp(query, broad);
  const [best] = found;
  const titles = (best || !broad ? found : helpPages).map(({ title }) => title);
  yield {
    calls: [read('search_help', broad ? { query, broad } : { query }, best || !broad ? titles : { all: titles })],
  };
  if (!best) return yield { text: `The help pages say nothing about that. ${ABILITIES}` };
  const { calls, text } = readPages([best.title, ...(isCareful ? best.related : [])]);
  yield { calls };
  yield { text: isUrgent ? `${text}\n\nAs it is urgent, name an order, and I will hurry its parcel or refund.` : text };
}

const paid = ({ order, refund }: Order) =>
  `**€${refund?.euros}** for order ${order}. It reaches your card ${refund?.paid}.`;

function* refund(order: Order, { isUrgent }: Request): Steps {
  if (order.refund) return yield { text: `I have already refunded ${paid(order)}` };
  if (!order.isDelivered) return yield { text: 'It is still on its way. I can refund it once it has been delivered.' };
  const input = { order: order.order, euros: order.euros, paid: isUrgent ? 'today' : 'in 3 days' };
  const text = `I can refund it in full${isUrgent ? ', and pay it today, as it is urgent' : ''}. Please confirm with the button.`;
  yield { text, calls: [{ name: 'refund_order', input, approval: true }] };
  yield { text: order.refund ? `I have refunded ${paid(order)}` : 'Nothing was refunded.' };
}

function* track(order: Order, { isUrgent }: Request): Steps {
  if (order.isDelivered) {
    const more = order.refund ? ` I have refunded ${paid(order)}` : isUrgent ? ' There is no parcel to hurry.' : '';
    return yield { text: `It has been delivered.${more}` };
  }
  if (isUrgent && !order.isExpress) {
    const calls = [{ name: 'expedite_order', input: { order: order.order }, approval: true }];
    yield { text: 'As it is urgent, I can move it to express at no cost. Please confirm with the button.', calls };
  }
  yield {
    text: `It is on its way${order.isExpress ? ' by express, and is due **today**' : ', and is due **tomorrow**'}.`,
  };
}

/** An order goes by its number or by a word of its item. */
function numberIn(text: string, { orders }: Shop): string | undefined {
  const words = keywordsOf(text);
  const named = orders.find(({ item }) => keywordsOf(item).some((word) => words.includes(word)));
  return /\b\d{4,10}\b/.exec(text)?.[0] ?? named?.order;
}

/** The order that the last message names, or that its "it" points back to. */
function orderMeant(asked: string[], shop: Shop): Order | undefined {
  const candidates = /\b(it|that|this)\b/i.test(asked.at(-1) ?? '') ? asked : asked.slice(-1);
  return shop.find(candidates.flatMap((text) => numberIn(text, shop) ?? []).at(-1));
}

export function* stepsFor(request: Request, shop: Shop): Steps {
  const { asked } = request;
  const [last = '', before = ''] = asked.toReversed();
  // Typing passes an approval by, so a "yes" has it offered again.
  if (asks.yes.test(last) && before) return yield* stepsFor({ ...request, asked: asked.slice(0, -1) }, shop);
  if (asks.end.test(last)) return yield { text: 'All right. Ask again whenever you like.' };
  if (asks.chat.test(last)) return yield { text: ABILITIES };
  const named = numberIn(last, shop);
  const isOnOrder = named || (!asks.policy.test(last) && (asks.refund.test(last) || asks.track.test(last)));
  if (!isOnOrder) return yield* answerFromHelp(request);

  const order = orderMeant(asked, shop);
  if (!order) {
    const list = shop.orders.map(({ order, item }) => `- **${order}:** ${item}`).join('\n');
    return yield { text: `${named ? `You have no order ${named}. ` : ''}Which order do you mean?\n\n${list}` };
  }
  // A bare number answers "Which order do you mean?", so the wish is in the message before it.
  const isReply = !asks.track.test(last) && !orderMeant(asked.slice(0, -1), shop);
  const isRefund = asks.refund.test(last) || (isReply && asks.refund.test(before));
  const output = { item: order.item, stage: order.isDelivered ? 2 : 1 };
  const policy = readPages(request.isCareful ? [isRefund ? 'Refunds' : 'Delivery'] : []);
  yield { calls: [read('find_order', { order: order.order }, output), ...policy.calls] };
  yield* (isRefund ? refund : track)(order, request);
  if (policy.text) yield { text: policy.text };
}
