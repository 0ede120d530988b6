// What a seed's conversation is like. Each seed has only some of the faults, so that none hides the others.
import { createDice } from './dice.mjs';

/** A process takes as much CPU time to start as several whole seeds. */
const SEEDS_PER_REAL_PROCESS = 50;

export function settingsOf(seed, bug) {
  const dice = createDice(seed, 'settings');
  const realProcess = !bug && seed % SEEDS_PER_REAL_PROCESS === 0;
  return {
    moves: dice.between(2, 7),
    tools: dice.pick([['send_email'], ['create_ticket'], ['send_email', 'create_ticket']]),
    secondPage: dice.pick([undefined, undefined, undefined, 'tab', 'device', 'history']),
    reconnects: dice.between(1, 2),
    smooth: dice.chance(0.5),
    reusesCallIds: dice.chance(0.25),
    toolMs: dice.chance(0.2) ? 1000 : undefined,
    modelBreaks: dice.chance(0.15),
    proxyFaults: dice.chance(0.6),
    cancelsFail: dice.chance(0.3),
    goesOffline: dice.chance(0.3),
    tokenExpires: dice.chance(0.25),
    refreshesToken: dice.chance(0.3),
    reloads: dice.chance(0.35),
    kills: dice.chance(0.3) || realProcess,
    realProcess,
    routes: dice.weighted({ 'cancel lookup resume': 8, 'lookup resume': 1, lookup: 1 }).split(' '),
    rollsBack: dice.chance(0.15) && !realProcess,
    forges: dice.chance(0.2),
    savesRequests: dice.chance(0.5),
    bug,
  };
}
