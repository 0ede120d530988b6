// With no plugins, word animation, buttons or line numbers.
import { Streamdown } from 'streamdown';
import 'tailwindcss/index.css';
import type { Stage } from '../browser/adapter.ts';
import { mountUseChat, type TextProps } from './use-chat.tsx';

const Text = ({ text, streaming }: TextProps) => (
  <Streamdown isAnimating={streaming} controls={false} lineNumbers={false}>
    {text}
  </Streamdown>
);

export default (stage: Stage) => mountUseChat(stage, Text);
