// A view runs in a frame within a frame, each with an origin of its own. The outer one takes on the view's policy,
// which the inner one then inherits and cannot navigate away from.
import type { McpUiResourceCsp } from '@modelcontextprotocol/ext-apps/app-bridge';

/** The outer frame's page. It passes messages between the host and the view. */
export const sandboxPage = `<!doctype html><meta name="color-scheme" content="light dark"><title>App</title>
<style>html, body, iframe { display: block; width: 100%; height: 100%; margin: 0; border: 0 }</style>
<body><script>
const view = document.createElement('iframe');
view.sandbox = 'allow-scripts allow-forms';
view.title = 'App';
addEventListener('message', ({ source, data }) => {
  if (source && source === view.contentWindow) return parent.postMessage(data, '*');
  if (source !== parent) return;
  if (view.isConnected) return view.contentWindow.postMessage(data, '*');
  if (data?.method !== 'ui/notifications/sandbox-resource-ready') return;
  const policy = { httpEquiv: 'Content-Security-Policy', content: data.params.policy };
  document.head.append(Object.assign(document.createElement('meta'), policy));
  view.srcdoc = data.params.html;
  document.body.append(view);
});
</script>`;

/** A host with its scheme, so that a declaration cannot slip in a keyword, a directive or the whole web. */
const SOURCE = /^(https?|wss?):\/\/(\*\.)?[\w-]+(\.[\w-]+)*(:(\d+|\*))?(\/[\w./~%-]*)?$/;

/** Allows what the resource declares, and its own inline code. */
export function policyFor(declared: McpUiResourceCsp = {}): string {
  const allow = (directive: string, domains: unknown, ...always: string[]) => {
    const listed = Array.isArray(domains) ? domains.map(String).filter((domain) => SOURCE.test(domain)) : [];
    return `${directive} ${[...always, ...listed].join(' ') || "'none'"}`;
  };
  return [
    ...['default-src', 'form-action'].map((directive) => allow(directive, [])),
    ...['script-src', 'style-src'].map((directive) => allow(directive, declared.resourceDomains, "'unsafe-inline'")),
    ...['img-src', 'font-src', 'media-src'].map((each) => allow(each, declared.resourceDomains, 'data:', 'blob:')),
    allow('connect-src', declared.connectDomains),
    allow('frame-src', declared.frameDomains),
    allow('base-uri', declared.baseUriDomains),
  ].join('; ');
}
