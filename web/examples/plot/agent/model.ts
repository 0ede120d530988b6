import { byId } from '../../notes/page.ts';
import { scriptedModel } from '../script/model.ts';
import { instructions } from './tools.ts';

/** A session's `fetch`, which asks whichever model the form names. The key is kept in memory only. */
export function connectModel(): typeof fetch {
  const form = byId<HTMLFormElement>('model-form');
  let chosen: Record<string, string> = {};
  form.onsubmit = (event) => {
    event.preventDefault();
    chosen = Object.fromEntries(new FormData(form)) as typeof chosen;
    byId('model-name').textContent = chosen.url ? chosen.model || new URL(chosen.url).host : 'Scripted';
    form.hidePopover();
  };
  return async (_, init) => {
    const { url, key, model } = chosen;
    const body = JSON.parse(init?.body as string);
    body.messages.unshift({ role: 'system', content: instructions });
    if (!url) return scriptedModel(body);
    const endpoint = new URL(url);
    endpoint.pathname = endpoint.pathname.replace(/(\/chat\/completions)?\/*$/, '/chat/completions');
    const headers = { ...init?.headers, ...(key && { authorization: `Bearer ${key}` }) };
    return fetch(endpoint, { ...init, headers, body: JSON.stringify({ ...body, model: model || undefined }) });
  };
}
