// Decides by the words of a request which job it is. The rules keep no state: each move follows from the history.
import { followSend, recipientsIn, reportEmails, writeEmail } from './email.ts';
import { answerQuestion, lastQuery, listMemories, queryOf, searchBroadly } from './question.ts';
import { literal } from './quote.ts';
import { callsOf, type Move, type Turn } from './transcript.ts';

const asks = {
  // "When should I send the update?" is a question, while "Can you send the update?" is a request.
  email: /(^|\b(and|then|please|you|now|yes,?) )(e-?mail|mail|send|forward|draft|write an? e-?mail)\b/i,
  aboutEmail:
    /^(did|was|were|has|have|is)\b.*\b(sen[dt]|(e-?mails?|it|that|they)( \w+)? (go|gone|leave|left|arrived?|delivered))\b|^what (happened to|became of) (the |my |that )?(e-?mail|it)/i,
  broader: /\bbroader\b/i,
  memories: /\b(do you (remember|know about me)|your memories)\W*$|\bremember (about|of) me\b/i,
  allNotes: /\b(list|which|what|all)( (all|of|my|the|are))* notes( (are there|there are|do (i|you) have))?\W*$/i,
  change: /^(please )?(delete|remove|change|edit|rename|add|create|remember|forget)\b/i,
  no: /^(no|nope|cancel|stop|wait|never mind|do not|don.?t)\b(\W+\w+){0,3}[.!]*$/i,
  chat: /^(hi|hello|hey|help|thanks|thank you|ok(ay)?|yes|sure)\W*$/i,
};

const HELP = 'I search your notes, quote them, and draft and send email. Try “What are the launch risks?”';

/** A request for an email, with the replies that the assistant had to ask for. */
function emailRequest(turns: Turn[]): string | undefined {
  const asked = turns.at(-1)?.asked.trim() ?? '';
  if (asks.email.test(asked)) return asked;
  const question = turns.at(-2)?.said ?? '';
  const start = question && emailRequest(turns.slice(0, -1));
  if (!start || asks.no.test(asked) || asked.endsWith('?')) return undefined;
  if (question.startsWith('What should it say')) return `${start} ${asked}`;
  if (question.startsWith('Who should get it') && recipientsIn(asked)) return `to ${recipientsIn(asked)} ${start}`;
  return undefined;
}

export function nextMove(turns: Turn[]): Move {
  const turn = turns.at(-1);
  if (!turn) return { text: HELP };
  const send = callsOf([turn], 'send_email').at(-1);
  if (send) return followSend(send);
  const failure = turn.calls.at(-1)?.error;
  if (failure) return { text: `That did not work. ${literal(failure)}` };

  const asked = turn.asked.trim();
  if (turn.hasFiles) return { text: 'Without a model I cannot read files. Ask me about your notes instead.' };
  if (asks.aboutEmail.test(asked)) return reportEmails(turns);
  if (asks.no.test(asked))
    return callsOf(turns.slice(-2), 'send_email').length > 0 ? reportEmails(turns.slice(-2)) : { text: 'All right.' };
  const request = emailRequest(turns);
  if (request) return writeEmail(turns, turn, request);
  if (asks.broader.test(asked)) return searchBroadly(turn, lastQuery(turns));
  if (asks.memories.test(asked)) return listMemories(turn);
  if (asks.allNotes.test(asked)) return searchBroadly(turn, '');
  if (asks.change.test(asked))
    return { text: 'I cannot change notes or memories. You can edit or delete a memory under Memory.' };
  const query = queryOf(asked);
  return query && !asks.chat.test(asked) ? answerQuestion(turn, query) : { text: HELP };
}
