import 'runglass/styles.css';
import 'runglass/threads.css';
import '../browser/page.css';
import { createThreads, mountThreads } from 'runglass/threads';

window.threads = createThreads({ server: '/api/chat' });
mountThreads(document.querySelector('main'), window.threads);
