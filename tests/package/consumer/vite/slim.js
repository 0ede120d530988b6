import { mountChat } from 'runglass/dom';
import wasmUrl from 'runglass/runglass.wasm?url';
import { createSession, init } from 'runglass/slim';
import 'runglass/styles.css';

init(await WebAssembly.compileStreaming(fetch(wasmUrl)));
mountChat(document.body, createSession({ url: import.meta.env.VITE_CHAT_URL }));
