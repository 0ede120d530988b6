// Mermaid before 13 has one instance for the whole app, and lays a diagram out in the page, where it could load a URL.

type Config = Record<string, unknown>;

export interface SharedMermaid {
  initialize(config: Config): void;
  render(id: string, text: string): Promise<{ svg: string }>;
  registerLayoutLoaders?: unknown;
  mermaidAPI: { getSiteConfig(): Config; defaultConfig: Config };
}

/** Each way in which a diagram can name something to load. */
const LOADS = [
  /(src|srcset|href|background|poster|data|style)\s*=|!\[|@import|url\s*\(|image-set/i,
  /@\{[\s\S]*img/,
  /sequenceDiagram[\s\S]*\b(properties|details)\b[^\n:]*:\s*[{\w]/i,
  // Escapes, entities and directives could spell any of those.
  /\\(?!n)|%%\{|&#|#(0*(40|[6-9]\d|1[0-2]\d)|x\w+|lpar|bsol);/,
];

let drawn = 0;
let queue: Promise<unknown> = Promise.resolve();

async function renderAlone(mermaid: SharedMermaid, text: string) {
  const appConfig = mermaid.mermaidAPI.getSiteConfig();
  const config = { securityLevel: 'strict', htmlLabels: false, suppressErrorRendering: true, startOnLoad: false };
  // A diagram's front matter may change no setting.
  const secure = [...Object.keys({ ...mermaid.mermaidAPI.defaultConfig, ...config }), 'themeCSS', 'dompurifyConfig'];
  const dompurifyConfig = { ALLOWED_TAGS: ['b', 'i', 'em', 'strong', 'br'], ALLOWED_ATTR: [] };
  mermaid.initialize({ ...config, flowchart: { htmlLabels: false }, dompurifyConfig, secure });
  try {
    const { svg } = await mermaid.render(`runglass-diagram-${++drawn}`, text);
    return { svg, height: Number(/viewBox="\S+ \S+ \S+ ([\d.]+)/.exec(svg)?.[1]) };
  } finally {
    mermaid.initialize(appConfig);
  }
}

/** The renderer refuses a diagram that could load anything, and leaves the app's own settings as they were. */
export function inPageRenderer(mermaid: SharedMermaid) {
  if (!mermaid.registerLayoutLoaders) throw new Error('Runglass: mermaid() needs `mermaid` in version 11 or later.');
  return (text: string) => {
    if (LOADS.some((pattern) => pattern.test(text))) return Promise.reject(new Error('The diagram could load a URL.'));
    const result = queue.then(() => renderAlone(mermaid, text));
    queue = result.catch(() => {});
    return result;
  };
}
