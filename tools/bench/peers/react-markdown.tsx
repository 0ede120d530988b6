// The AI SDK cookbook's recipe: marked's lexer splits the text into blocks, and each block is memoized.
import { marked } from 'marked';
import { memo } from 'react';
import Markdown from 'react-markdown';
import remarkGfm from 'remark-gfm';
import type { Stage } from '../browser/adapter.ts';
import { mountUseChat, type TextProps } from './use-chat.tsx';

const plugins = [remarkGfm];
const Block = memo(({ text }: { text: string }) => <Markdown remarkPlugins={plugins}>{text}</Markdown>);
const Blocks = memo(({ text }: TextProps) => marked.lexer(text).map(({ raw }, at) => <Block key={at} text={raw} />));

export default (stage: Stage) => mountUseChat(stage, Blocks);
