// With its plugins for code and math, and no word animation, buttons or line numbers.
import { code } from '@streamdown/code';
import { math } from '@streamdown/math';
import { Streamdown } from 'streamdown';
import 'katex/dist/katex.min.css';
import 'tailwindcss/index.css';
import type { Stage } from '../browser/adapter.ts';
import { mountUseChat, type TextProps } from './use-chat.tsx';

export const plugins = { code, math };

export const Text = ({ text, streaming }: TextProps) => (
  <Streamdown plugins={plugins} isAnimating={streaming} controls={false} lineNumbers={false}>
    {text}
  </Streamdown>
);

export default (stage: Stage) => mountUseChat(stage, Text);
