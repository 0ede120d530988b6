// The runtime that Vite and Next.js use for hot reloads. It must load before React DOM.
import refresh from 'react-refresh/runtime';

refresh.injectIntoGlobalHook(window);
window.refresh = refresh;
