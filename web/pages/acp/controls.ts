// What the composer gains from the agent's session: its modes, its usage and its slash commands.
import type { ChatOptions } from '../../entries/dom.ts';
import { button, el, fill, group, withAttributes } from '../../views/dom/base/elements.ts';
import type { SessionInfo, Setting } from './contract.ts';

const compact = new Intl.NumberFormat('en', { notation: 'compact' });

function usageText({ used, size, cost }: NonNullable<SessionInfo['usage']>): string {
  const price = cost ? ` · ${cost.amount.toLocaleString('en', { maximumFractionDigits: 4 })} ${cost.currency}` : '';
  return `${compact.format(used)} of ${compact.format(size)} tokens${price}`;
}

export function sessionControls(choose: (id: string, value: string) => Promise<void>) {
  const settings = el('div', 'acp-settings');
  const usage = el('span', 'acp-usage');
  const commands = group('acp-commands', 'Commands');
  let info: SessionInfo | undefined;
  let drawn: string | undefined;
  let composer: { text: string; focus(): void } | undefined;

  function picker({ id, name, value, values }: Setting): HTMLElement {
    const select = el('select', '', ...values.map((each) => new Option(each.name, each.value)));
    select.value = value;
    select.onchange = () =>
      choose(id, select.value).catch(() => {
        select.value = value;
      });
    return el('label', '', name, select);
  }

  function offerCommands(): void {
    const typed = /^\/(\S*)$/.exec(composer?.text ?? '')?.[1];
    const offered = typed === undefined ? [] : (info?.commands ?? []).filter(({ name }) => name.startsWith(typed));
    const rows = offered.map(({ name, description, hint }) => {
      const row = button('acp-command', el('code', '', `/${name}`, hint && ` ${hint}`), () => {
        if (composer) composer.text = `/${name} `;
        composer?.focus();
        offerCommands();
      });
      row.append(' ', el('span', '', description));
      return withAttributes(row, { title: description });
    });
    fill(commands, ...rows);
  }

  const plugin: NonNullable<ChatOptions['plugins']>[number] = {
    composerHeader(host, context) {
      composer = context.composer;
      host.append(commands, el('div', 'acp-session', settings, usage));
      addEventListener('input', offerCommands);
      return { update: offerCommands, dispose: () => removeEventListener('input', offerCommands) };
    },
  };

  function show(next: SessionInfo | undefined): void {
    const hasOtherCommands = JSON.stringify(next?.commands) !== JSON.stringify(info?.commands);
    info = next;
    if (hasOtherCommands) offerCommands();
    usage.textContent = next?.usage ? usageText(next.usage) : '';
    // Drawing a list again would close it under the user's hand.
    if (drawn !== JSON.stringify(next?.settings)) fill(settings, ...(next?.settings ?? []).map(picker));
    drawn = JSON.stringify(next?.settings);
  }

  return { plugin, show };
}
