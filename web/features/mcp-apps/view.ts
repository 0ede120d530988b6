// A tool's `ui://` view: its frame, and the host's side of the bridge to it.
import type { Tool as McpTool } from '@modelcontextprotocol/client';
import {
  AppBridge,
  isToolVisibilityModelOnly,
  type McpUiHostContext,
  type McpUiResourceMeta,
  PostMessageTransport,
  RESOURCE_MIME_TYPE,
} from '@modelcontextprotocol/ext-apps/app-bridge';
import { needsApproval } from '../../session/policy.ts';
import type { ToolPart } from '../../session/snapshot.ts';
import { el, withAttributes } from '../../views/dom/base/elements.ts';
import { report, type Slot, type SlotContext } from '../../views/dom/base/slot.ts';
import { askUser, type Request } from './consent.ts';
import { createFeed, type Feed } from './feed.ts';
import { textIn, textResult } from './results.ts';
import { policyFor, sandboxPage } from './sandbox.ts';
import type { McpClient, Server } from './server.ts';

const TEARDOWN_MS = 1000;
const LIST_PAGES_MAX = 100;

type Ask = (request: Omit<Request, 'prompt'>, signal: AbortSignal) => ReturnType<typeof askUser>;

/** What `resources/list` says of a view. A server need not list its views, or have a list at all. */
async function listedMeta(client: McpClient, uri: string): Promise<unknown> {
  for (let cursor: string | undefined, pages = 0; pages < LIST_PAGES_MAX; pages++) {
    const page = await client.listResources?.(cursor === undefined ? undefined : { cursor }).catch(() => undefined);
    const listed = page?.resources.find((resource) => resource.uri === uri);
    cursor = page?.nextCursor;
    if (listed || cursor === undefined) return listed?._meta?.ui;
  }
}

async function readView(client: McpClient, uri: string) {
  const { contents } = await client.readResource({ uri });
  const view = contents.find(({ mimeType }) => mimeType === RESOURCE_MIME_TYPE);
  if (!view) throw new Error(`Runglass: ${uri} is not of the type ${RESOURCE_MIME_TYPE}.`);
  const decoded = (blob: string) => new TextDecoder().decode(Uint8Array.from(atob(blob), (byte) => byte.charCodeAt(0)));
  const { csp } = (view._meta?.ui ?? (await listedMeta(client, uri)) ?? {}) as McpUiResourceMeta;
  return { html: 'text' in view ? view.text : decoded(view.blob), policy: policyFor(csp) };
}

/** The SDK's bridge is not given the MCP client, since it would then forward the view's requests with no approval. */
function createBridge(
  { client, options, tools }: Server,
  ask: Ask,
  dispatch: SlotContext['dispatch'],
  hostContext: McpUiHostContext,
): AppBridge {
  const capabilities = { serverTools: {}, serverResources: {}, openLinks: {}, message: { text: {} } };
  const bridge = new AppBridge(null, { name: 'Runglass', version: '1' }, capabilities, { hostContext });
  bridge.onreadresource = (params, { mcpReq: { signal } }) => client.readResource(params, { signal });
  bridge.oncalltool = async ({ name, arguments: input = {} }, { mcpReq: { signal } }) => {
    const tool = tools.find((each) => each.name === name);
    if (!tool || isToolVisibilityModelOnly(tool)) return textResult(`No tool named ${name} is open to views.`, true);
    const risk = options.risks?.[name]?.risk ?? 'irreversible';
    const approved = needsApproval({ risk }, options.approvalMode) ? await ask({ name, input, risk }, signal) : input;
    if (!approved) return textResult('The user declined this call.', true);
    return client.callTool({ name, arguments: approved }, { signal });
  };
  bridge.onmessage = async ({ content }, { mcpReq: { signal } }) => {
    const approved = await ask({ name: 'Send a message', input: { text: textIn(content) }, risk: 'read' }, signal);
    if (approved) dispatch({ type: 'send', text: String(approved.text) });
    return { isError: !approved };
  };
  bridge.onopenlink = async ({ url }, { mcpReq: { signal } }) => {
    const isWebLink = /^https?:\/\//i.test(url);
    const approved = isWebLink && (await ask({ name: 'Open a link', input: { url }, risk: 'read' }, signal));
    if (approved) open(String(approved.url), '_blank', 'noopener,noreferrer');
    return { isError: !approved };
  };
  return bridge;
}

/** The scheme that the page uses where the frame is. */
function themeOf(frame: HTMLElement): 'light' | 'dark' {
  const scheme = getComputedStyle(frame).colorScheme;
  const prefersDark = matchMedia('(prefers-color-scheme: dark)').matches;
  return scheme.includes('dark') && (prefersDark || !scheme.includes('light')) ? 'dark' : 'light';
}

export function appView(tool: McpTool, uri: string, server: Server): Slot<ToolPart> {
  const { client, options } = server;
  const title = tool.title ?? tool.name;
  return (host, { dispatch, showPlain }) => {
    const source = options.sandboxUrl ? { src: options.sandboxUrl } : { srcdoc: sandboxPage };
    const frame = withAttributes(el('iframe', 'app-frame'), { sandbox: 'allow-scripts allow-forms', title, ...source });
    const prompt = `The app "${title}" asks for this.`;
    const ask: Ask = (request, signal) => askUser(host, { ...request, prompt }, options, signal);
    let part: ToolPart;
    let bridge: AppBridge | undefined;
    let feed: Feed | undefined;

    function stopFeeding(): void {
      feed?.close();
      feed = undefined;
    }

    /** Loading the frame again gives a new view, which hears of the call from the start. */
    async function restart(): Promise<void> {
      stopFeeding();
      await bridge?.teardownResource({}, { timeout: TEARDOWN_MS }).catch(() => {});
      for (const [name, value] of Object.entries(source)) frame.setAttribute(name, value);
    }

    async function connect(): Promise<void> {
      void bridge?.close();
      stopFeeding();
      const opened = createBridge(server, ask, dispatch, {
        theme: themeOf(frame),
        displayMode: 'inline',
        toolInfo: { tool },
      });
      bridge = opened;
      opened.onsizechange = ({ height }) =>
        height !== undefined && withAttributes(frame, { height: Math.ceil(height) });
      opened.oninitialized = () => {
        stopFeeding();
        feed = createFeed(opened, restart);
        feed.update(part);
      };
      const target = frame.contentWindow as Window;
      await opened.connect(new PostMessageTransport(target, target));
      const view = await readView(client, uri);
      if (opened.transport) await opened.sendSandboxResourceReady(view);
    }

    /** Where the browser can move a frame without ending it, the view gets a moment to finish. */
    async function tearDown(): Promise<void> {
      feed?.close();
      if (feed && frame.isConnected && 'moveBefore' in document.body) {
        frame.style.display = 'none';
        document.body.moveBefore(frame, null);
        await bridge?.teardownResource({}, { timeout: TEARDOWN_MS }).catch(() => {});
      }
      frame.remove();
      await bridge?.close();
    }

    // A frame has no window until it is in the page, and gets a new one whenever it is put back.
    frame.onload = () =>
      connect().catch((error) => {
        void tearDown();
        showPlain?.(true);
        report(error);
      });
    host.append(frame);
    return {
      update(next) {
        part = next;
        feed?.update(part);
      },
      dispose: () => void tearDown(),
    };
  };
}
