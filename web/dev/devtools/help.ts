export const HELP = `Runglass devtools. Events count from 1, over the whole conversation.

Play a script, with no server
  scripts()              list the scripts
  play(name, options?)   options: protocol ('ai-sdk' or 'ag-ui'), resumable, and one of pauseAt, stopAt, dropAt
  pause()  resume()      hold the stream, and let it go on
  step(events = 1)       let so many events through
  speed(factor)          2 is twice as fast; Infinity waits for nothing
  stopAt(event)          play on, and press Stop after that event
  dropAt(event)          play on, and cut the connection after that event
  session                the session, as in session.approve(toolCallId)
  script                 the name of the script that is shown

Look into what is shown
  feed(text, options?)   show a pasted stream (SSE, NDJSON or a JSON array) or an exported log. options: protocol
  createSession(options) record and show a session on your own backend
  goTo(event)            show the state just after that event; the last event, or goTo(), returns to the present
  position()             which event is shown, of how many
  snapshot()             the state that is shown
  transitions()          every change of the run's and the calls' statuses
  explain(tool?)         why a call is in its state, by its id or its tool's name
  nextRequest(after?)    what would be posted after a message or an action, such as { type: 'retry' }
  exportLog()            a log without secrets that replays exactly: copy(exportLog()), then npx runglass replay FILE
  clear()                let go of what is shown, and end a script`;
