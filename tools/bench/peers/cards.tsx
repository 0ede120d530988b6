// The cards of both React chats. Each project hands out its own as source to copy, and publishes no current package of them.
// Like theirs, these are Radix collapsibles that draw nothing while closed. They leave out the icons and animations.
import { Collapsible } from 'radix-ui';
import { type ReactNode, useState } from 'react';

/** A message that the browser may skip while it is off screen. */
export const MESSAGE_STYLE = { contentVisibility: 'auto', containIntrinsicSize: 'auto 200px' } as const;

function Card({ title, isBusy, children }: { title: string; isBusy: boolean; children: ReactNode }) {
  const [chosen, choose] = useState<boolean>();
  return (
    <Collapsible.Root open={chosen ?? isBusy} onOpenChange={choose} style={{ marginBlock: 8 }}>
      <Collapsible.Trigger>{title}</Collapsible.Trigger>
      <Collapsible.Content>{children}</Collapsible.Content>
    </Collapsible.Root>
  );
}

/** Open while it grows. */
export const ReasoningCard = ({ streaming, children }: { streaming: boolean; children: ReactNode }) => (
  <Card title={streaming ? 'Thinking' : 'Thought'} isBusy={streaming}>
    {children}
  </Card>
);

const Values = ({ values }: { values: unknown[] }) => <pre>{JSON.stringify(values, null, 2)}</pre>;

export const ToolCard = ({ name, status, values }: { name: string; status: string; values: unknown[] }) => (
  <Card title={`${name}: ${status}`} isBusy={false}>
    <Values values={values} />
  </Card>
);
