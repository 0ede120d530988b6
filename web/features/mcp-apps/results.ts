// An MCP result has two readers. `content` is the model's, and `structuredContent` and `_meta` are the view's.
import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/client';
import type { ToolPart } from '../../session/snapshot.ts';
import { isRecord, valueText } from '../../views/dom/thread/value.ts';

const textBlock = (text: string): ContentBlock => ({ type: 'text', text });

export const textResult = (text: string, isError = false): CallToolResult => ({ content: [textBlock(text)], isError });

export const textIn = (content: ContentBlock[]): string =>
  content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n');

/** Providers take text and images in a result. Any other bytes would reach the model as a long text of base64. */
function blockForModel({ _meta, ...block }: ContentBlock): ContentBlock {
  if (block.type === 'audio') return textBlock(`[Audio (${block.mimeType}), which is not shown here.]`);
  if (block.type !== 'resource' || !('blob' in block.resource)) return block;
  const { uri, blob: data, mimeType = 'binary' } = block.resource;
  if (mimeType.startsWith('image/')) return { type: 'image', data, mimeType };
  return textBlock(`[The file ${uri} (${mimeType}), which is not shown here.]`);
}

export function contentForModel({ content = [], structuredContent }: CallToolResult, hasView: boolean): ContentBlock[] {
  // A tool with no view has no other reader.
  const isOnlyStructured = content.length === 0 && structuredContent !== undefined && !hasView;
  return isOnlyStructured ? [textBlock(JSON.stringify(structuredContent))] : content.map(blockForModel);
}

/** What `resultForView` could not tell from the call's own output or error. */
export function restForView({ content = [], ...rest }: CallToolResult, sent: ContentBlock[]): object {
  const isSame = !rest.isError && JSON.stringify(content) === JSON.stringify(sent);
  return isSame ? rest : { ...rest, content };
}

/** A backend may pass on an MCP result whole, or only its value. */
export function resultForView({ status, output, error = '', viewData }: ToolPart): CallToolResult {
  const kept = isRecord(viewData) ? viewData : {};
  if (status === 'failed') return { ...textResult(error, true), ...kept };
  if (!isRecord(output)) return { ...textResult(valueText(output)), ...kept };
  if (Array.isArray(output.content)) return { ...(output as CallToolResult), ...kept };
  return { ...textResult(valueText(output)), structuredContent: output };
}
