// The support example's shop: its orders, its help pages and what can be done with them. All of it is sample data.
import type { Json } from '../../../web/server/http.ts';
import { search } from '../search.ts';

export interface Order {
  order: string;
  item: string;
  euros: number;
  isDelivered: boolean;
  isExpress?: boolean;
  refund?: { euros: number; paid: string };
}

export const helpPages = [
  {
    title: 'Returns',
    keywords: 'return exchange label send back',
    text: `1. Ask here within 30 days.\n2. Pack the item with its return label.\n3. Hand the parcel in.\n
| Paid by | Money back in |\n|---|---|\n| Card | 3 days |\n| Transfer | 5 days |`,
    related: ['Refunds', 'Damaged items'],
  },
  {
    title: 'Refunds',
    keywords: 'refund money back pay payment card transfer',
    text: 'A refund goes back the way that you paid, once the order has been delivered. An urgent one is paid the same day.',
    related: ['Damaged items'],
  },
  {
    title: 'Damaged items',
    keywords: 'damage broken cracked faulty',
    text: 'An item that arrives damaged is refunded in full, and need not be sent back.',
    related: ['Refunds'],
  },
  {
    title: 'Delivery',
    keywords: 'deliver shipping parcel post cost express long take',
    text: 'Delivery is free, and takes two days. An urgent parcel can be moved to express at no cost.',
    related: ['Damaged items'],
  },
];

export const searchHelp = (query: string, broad = false) =>
  search(helpPages, ({ title, keywords }) => `${title} ${keywords}`, query, { share: 0, broad });

/** Its message is meant for the customer. */
export class Refusal extends Error {}

export class Shop {
  readonly orders: Order[] = [
    { order: '1042', item: 'Stoneware teapot', euros: 48, isDelivered: true },
    { order: '1057', item: 'Linen apron', euros: 29, isDelivered: false },
  ];

  find(number: unknown): Order | undefined {
    return this.orders.find(({ order }) => order === number);
  }

  /** The user may have edited the arguments, so each is checked here. */
  refund({ order: number, euros, paid }: Json) {
    const order = this.find(number);
    if (!order?.isDelivered) throw new Refusal(`No order ${number} has been delivered to you.`);
    if (order.refund) throw new Refusal(`Order ${number} has been refunded already.`);
    if (!(euros > 0 && euros <= order.euros))
      throw new Refusal(`A refund must be over €0, and at most €${order.euros}.`);
    if (paid !== 'today' && paid !== 'in 3 days') throw new Refusal('A refund is paid today, or in 3 days.');
    order.refund = { euros, paid };
    return { refunded: true };
  }

  expedite({ order: number }: Json) {
    const order = this.find(number);
    if (!order || order.isDelivered) throw new Refusal(`No order ${number} is on its way to you.`);
    order.isExpress = true;
    return { due: 'today' };
  }
}
