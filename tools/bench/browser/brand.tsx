// A team's own message, avatar, cards, status, headings, links and classes, for the React views.
import { type Components, Stock } from 'runglass/react';

const components: Components = {
  Message: ({ message }) => (
    <div className={message.role}>
      <Stock name="avatar" />
      <Stock name="content" />
      <Stock name="actions" />
    </div>
  ),
  Avatar: () => <b>Sample Shop</b>,
  Tool: ({ children }) => <section>{children}</section>,
  Steps: ({ steps }) => (
    <details>
      <summary>{steps.label}</summary>
      <Stock name="content" />
    </details>
  ),
  Approval: ({ children }) => <section>{children}</section>,
  Status: ({ children }) => <div>{children}</div>,
  h2: ({ children }) => <h2>{children}</h2>,
  a: (props) => <a {...props} />,
};

export const brand = { components, classNames: { bubble: 'bubble', markdown: { li: 'item' } } };
