const FRAME_MS = 16;

/** Calls back in the next animation frame, or after a frame's time where nothing is drawn, as in Node. */
export function nextFrame(callback: () => void): void {
  if (typeof requestAnimationFrame === 'function') requestAnimationFrame(callback);
  else setTimeout(callback, FRAME_MS);
}
