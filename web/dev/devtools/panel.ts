// Buttons and a scrubber for the devtools' calls.
import { download } from '../../views/dom/base/download.ts';
import { button, el, fill, group, iconButton, whenChanged, withAttributes } from '../../views/dom/base/elements.ts';
import type { ScriptedProtocol } from '../testing/types.ts';
import type { Devtools } from './types.ts';

const SPEEDS = [0.25, 0.5, 1, 2, 8, Infinity];

function select(label: string, choices: [value: string, text: string][]): HTMLSelectElement {
  const options = choices.map(([value, text]) => new Option(text, value));
  return withAttributes(el('select', 'devtools-select', ...options), { 'aria-label': label });
}

function explanations(devtools: Devtools): string {
  const shown = devtools.snapshot().messages.flatMap((message) => message.parts);
  const calls = shown.flatMap((part) => (part.type === 'tool' ? [devtools.explain(part.id)] : []));
  const texts = calls.map(({ name, status, why, steps }) =>
    [`${name} is ${status}. ${why}`, ...steps.map((step) => `  event ${step.event}: ${step.to}. ${step.why}`)].join(
      '\n',
    ),
  );
  return texts.join('\n\n') || 'No tool has been called by this event.';
}

/** It needs `runglass/styles.css` and `runglass/devtools.css`. */
export function mountDevtoolsPanel(parent: ParentNode, devtools: Devtools): { dispose(): void } {
  const output = withAttributes(el('pre', 'devtools-output'), { tabindex: 0, role: 'region', 'aria-label': 'Output' });
  /** What the output shows, which follows the scrubber. */
  let report: { from: HTMLElement; text(): string } | undefined;
  let failure = '';

  const attempt = (act: () => unknown) => async () => {
    failure = '';
    try {
      await act();
    } catch (error) {
      failure = (error as Error).message;
    }
    update();
  };

  const command = (label: string, act: () => unknown) => button('button', label, attempt(act));

  function reporter(label: string, text: () => string): HTMLButtonElement {
    const toggle = () => {
      report = report?.from === from ? undefined : { from, text };
    };
    const from = command(label, toggle);
    return from;
  }

  const script = select(
    'Script',
    devtools.scripts().map(({ name, title }) => [name, title]),
  );
  const protocol = select('Script protocol', [
    ['ai-sdk', 'AI SDK'],
    ['ag-ui', 'AG-UI'],
  ]);
  const speed = select(
    'Speed',
    SPEEDS.map((factor) => [String(factor), factor < Infinity ? `${factor}×` : 'Instant']),
  );
  speed.onchange = attempt(() => devtools.speed(Number(speed.value)));
  const start = (pauseAt?: number) =>
    devtools.play(script.value, { protocol: protocol.value as ScriptedProtocol, pauseAt });
  const starters = [command('Play', start), command('Start paused', () => start(0))];
  const followScript = whenChanged((name?: string) => {
    if (name) script.value = name;
  });
  const now = () => devtools.position().events;

  const pause = iconButton('devtools-pause', 'Pause', attempt(devtools.pause));
  const resume = iconButton('devtools-resume', 'Resume', attempt(devtools.resume));
  const step = iconButton('devtools-step', 'Step one event', attempt(devtools.step));
  const stop = command('Stop here', () => devtools.stopAt(now()));
  const drop = command('Drop here', () => devtools.dropAt(now()));

  const scrubber = withAttributes(el('input', 'devtools-scrubber'), { type: 'range', min: 0, 'aria-label': 'Event' });
  // More events may have come since the scrubber was drawn, and its end still means the present.
  scrubber.oninput = attempt(() => devtools.goTo(scrubber.value === scrubber.max ? undefined : scrubber.valueAsNumber));
  const where = el('span', 'devtools-position');

  const reporters = [
    reporter('Explain tools', () => explanations(devtools)),
    reporter('Next request', () => JSON.stringify(devtools.nextRequest(), null, 2) ?? 'No request would go.'),
  ];
  const save = command('Export log', () => download('runglass-log.jsonl', devtools.exportLog()));
  const paste = withAttributes(el('textarea', 'devtools-paste'), {
    rows: 1,
    placeholder: 'Paste a stream or a log',
    'aria-label': 'Paste a stream or a log',
  });
  paste.oninput = attempt(() => {
    if (paste.value.trim()) devtools.feed(paste.value);
    paste.value = '';
  });

  const element = el(
    'details',
    'root devtools',
    el('summary', '', 'Devtools', where),
    group('devtools-row', 'Playback', script, protocol, ...starters, speed, pause, resume, step, stop, drop),
    scrubber,
    group('devtools-row', 'Inspection', ...reporters, save, paste),
    output,
  );

  const showOutput = whenChanged((text: string) => {
    fill(output, text);
    output.hidden = !text;
  });

  function update(): void {
    const { event, events, status, live, paused } = devtools.position();
    const isEmpty = status === 'idle' && events === 0;
    const playing = paused !== undefined && devtools.session?.getSnapshot().run.working;
    const notes = [`event ${event} of ${events}`, status.replace('_', ' '), !live ? 'past' : paused && 'paused'];
    where.textContent = isEmpty ? '' : notes.filter(Boolean).join(' · ');
    withAttributes(scrubber, { max: events, 'aria-valuetext': `${event} of ${events}` }).valueAsNumber = event;
    speed.value = String(devtools.speed());
    followScript(devtools.script);

    const hadFocus = [pause, resume].some((control) => control.matches(':focus'));
    pause.hidden = Boolean(paused);
    resume.hidden = !paused;
    // A script that waits for the user can be paused too, to step through what follows the answer.
    pause.disabled = !(playing || (paused !== undefined && devtools.session?.getSnapshot().run.blocker));
    step.disabled = !playing;
    // These act on the run as it is now, so "here" would be untrue of a past state.
    stop.disabled = drop.disabled = !playing || !live;
    if (hadFocus) (paused ? resume : pause).focus();
    for (const control of [scrubber, save, ...reporters]) control.disabled = isEmpty;
    for (const control of reporters) control.ariaPressed = String(control === report?.from);
    showOutput(failure || (report && element.open && !isEmpty ? report.text() : ''));
  }

  element.ontoggle = update;
  const unsubscribe = devtools.subscribe(update);
  update();
  parent.append(element);
  return {
    dispose() {
      unsubscribe();
      element.remove();
    },
  };
}
