// The console's views as components. They draw outside React, so an event renders no component.
import { type CSSProperties, useEffect, useRef } from 'react';
import { shapeOf, useLatest, withLatestFunctions } from '../../bindings/react/latest.ts';
import * as views from './mount.ts';
import type { OperatorConsole, WatchedRun } from './types.ts';

interface Look extends views.ConsoleViewOptions {
  className?: string;
  style?: CSSProperties;
}

export type ConsoleProps = Look & { runs: OperatorConsole };
export type RunProps = Look & { run: WatchedRun };

function Host<Source>({
  mount,
  source,
  className,
  style,
  strings,
}: Look & { mount: views.Mount<Source>; source: Source }) {
  const host = useRef<HTMLDivElement>(null);
  const latest = useLatest({ strings });
  const shape = shapeOf({ strings });
  // biome-ignore lint/correctness/useExhaustiveDependencies: other strings call for a new view.
  useEffect(() => {
    const options = withLatestFunctions(() => latest.current);
    return mount(host.current as HTMLElement, source, options).dispose;
  }, [mount, source, shape]);
  return <div ref={host} className={className} style={style} />;
}

/** The whole console. It fills its parent's height. */
export const Console = ({ runs, style, ...look }: ConsoleProps) => (
  <Host {...look} style={{ height: '100%', ...style }} mount={views.mountConsole} source={runs} />
);
export const Inbox = ({ runs, ...look }: ConsoleProps) => <Host {...look} mount={views.mountInbox} source={runs} />;
export const StatusPanel = ({ run, ...look }: RunProps) => <Host {...look} mount={views.mountStatus} source={run} />;
export const TimelinePanel = ({ run, ...look }: RunProps) => (
  <Host {...look} mount={views.mountTimeline} source={run} />
);
export const LatencyPanel = ({ run, ...look }: RunProps) => <Host {...look} mount={views.mountLatency} source={run} />;
export const RecoveryPanel = ({ run, ...look }: RunProps) => (
  <Host {...look} mount={views.mountRecovery} source={run} />
);
export const EvidencePanel = ({ run, ...look }: RunProps) => (
  <Host {...look} mount={views.mountEvidence} source={run} />
);
