'use client';

import { Chat, useSession } from 'runglass/react';

export function Assistant({ url }) {
  return <Chat session={useSession({ url })} />;
}
