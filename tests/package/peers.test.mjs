// The packed build, installed by npm beside older versions of its optional peers.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { build } from 'esbuild';
import { serveBackend } from '../../tools/backend/serve.ts';
import { launchChromium } from '../../tools/setup/browser.ts';
import { root } from '../../tools/setup/shell.ts';
import { run, staticFiles, temporaryFolder, watchedPage } from './support.mjs';

const OLD_PEERS = ['mermaid@11.17.2', 'react@17.0.2', 'react-dom@17.0.2', 'ai@3.4.33'];
const project = temporaryFolder();
const npm = (...args) => run(project, ['npm', ...args, '--no-audit', '--no-fund', '--prefer-offline']);
let server;
let browser;

before(async () => {
  writeFileSync(join(project, 'package.json'), '{}');
  // The old SDK has optional peers of its own that refuse React 17.
  await npm('install', ...OLD_PEERS.slice(0, -1));
  const packed = await run(root, ['npm', 'pack', '--json', '--ignore-scripts', '--pack-destination', project]);
  await npm('install', join(project, JSON.parse(packed)[0].filename));
  await npm('install', '--legacy-peer-deps', OLD_PEERS.at(-1), 'zod@3');
  server = await serveBackend({ fallback: staticFiles(project) });
  browser = await launchChromium();
});

after(() => Promise.all([browser?.close(), server?.close()]));

async function open(t, name, contents) {
  const output = { outfile: join(project, `${name}.js`), bundle: true, format: 'esm', logLevel: 'error' };
  await build({ stdin: { contents, resolveDir: project }, ...output });
  const html = `<!doctype html><meta charset="utf-8"><main></main><script type="module" src="${name}.js"></script>`;
  writeFileSync(join(project, `${name}.html`), html);
  const { page } = await watchedPage(t, browser);
  const requested = [];
  page.on('request', (request) => requested.push(new URL(request.url()).pathname));
  await page.goto(`${server.url}/${name}.html`);
  return { page, requested };
}

test('no version of a peer is refused', () => {
  const { peerDependencies } = JSON.parse(readFileSync(join(project, 'node_modules/runglass/package.json')));
  assert.deepEqual([...new Set(Object.values(peerDependencies))], ['*']);
});

test('a feature that needs a newer peer says so when it is used', async (t) => {
  const { page } = await open(
    t,
    'react',
    `import { createElement } from 'react';
    import { render } from 'react-dom';
    import { useSession } from 'runglass/react';
    window.use = () => render(createElement(() => useSession({ url: '/chat' }) && null), document.querySelector('main'));`,
  );
  await assert.rejects(page.evaluate('use()'), /need React 18 or later, and this app has 17\.0\.2/);

  const sdk = await open(
    t,
    'sdk',
    `import { createElement } from 'react';
    import { render } from 'react-dom';
    import { useChat } from 'runglass/use-chat';
    window.use = () => render(createElement(() => useChat() && null), document.querySelector('main'));`,
  );
  await assert.rejects(sdk.page.evaluate('use()'), /needs the package `ai` in version 5 or later/);
});

const DIAGRAMS = [
  'flowchart LR\n  A[Ask<br>first] --> B{Approved?}\n  B -->|yes| C[Run]\n  style C fill:#f9f,stroke:#333;',
  'sequenceDiagram\n  Page->>Server: Send\n  Server-->>Page: Done',
  'classDiagram\n  class Run {\n    <<interface>>\n    +stop()\n  }\n  Run <|-- Turn',
  'pie\n  "Done": 3\n  "Open": 1',
];

const LOADING_DIAGRAMS = [
  'flowchart LR\n  A["<img src=/leak1>"]',
  'flowchart LR\n  A@{ img: "/leak2" }',
  'flowchart LR\n  A@{ "\\x69mg": "/leak3" }',
  'flowchart LR\n  A\n  style A fill:url(/leak4)',
  '%%{init: {"themeCSS": "* { background: url(/leak5) }"}}%%\nflowchart LR\n  A',
  'sequenceDiagram\n  participant A\n  properties A: {"icon": "/leak6"}',
  'classDiagram\n  class A~img src=/leak7~',
  'flowchart LR\n  A["`![x](/leak8)`"]',
  'no diagram',
];

test('diagrams are drawn with Mermaid 11, load nothing, and leave the settings of the app alone', async (t) => {
  const text = [...LOADING_DIAGRAMS, ...DIAGRAMS].map((diagram) => `\`\`\`mermaid\n${diagram}\n\`\`\``).join('\n\n');
  const { page, requested } = await open(
    t,
    'diagrams',
    `import own from 'mermaid';
    import { mountMarkdown } from 'runglass/dom';
    import { mermaid } from 'runglass/mermaid';
    own.initialize({ theme: 'forest', securityLevel: 'loose' });
    window.settings = () => own.mermaidAPI.getSiteConfig();
    mountMarkdown(document.querySelector('main'), { extras: [mermaid()] }).end(${JSON.stringify(text)});`,
  );
  const images = page.locator('.rg-diagram');
  await images.nth(DIAGRAMS.length - 1).waitFor();
  await page.screenshot({ path: join(root, 'build/screenshots/mermaid-11.png'), fullPage: true });
  assert.deepEqual(await images.evaluateAll((all) => all.map((image) => image.alt.trim())), DIAGRAMS);
  assert.deepEqual(
    requested.filter((path) => path.includes('leak')),
    [],
  );
  const { theme, securityLevel } = await page.evaluate('settings()');
  assert.deepEqual([theme, securityLevel, await page.locator('svg').count()], ['forest', 'loose', 0]);
});
