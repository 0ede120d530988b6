import { mountChat } from '/node_modules/runglass/dist/dom.js';

const entry = new URLSearchParams(location.search).get('entry');
const { createSession } = await import(`/node_modules/runglass/dist/${entry}.js`);
mountChat(document.body, createSession({ url: '/api/chat' }));
