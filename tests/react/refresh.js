// The runtime that Vite and Next.js use for hot reloads.
import refresh from 'react-refresh/runtime';

refresh.injectIntoGlobalHook(window);

export { refresh };
