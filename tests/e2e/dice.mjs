// Seeded chance. Each part of a run has dice of its own, so a race in one part does not change another's rolls.
import { createHash } from 'node:crypto';

export function createDice(...name) {
  let rolls = 0;
  const roll = () => createHash('sha256').update(`${name} ${rolls++}`).digest().readUInt32BE() / 2 ** 32;
  return {
    chance: (probability) => roll() < probability,
    between: (least, most) => least + Math.floor(roll() * (most - least + 1)),
    pick: (choices) => choices[Math.floor(roll() * choices.length)],
    /** Gives a key of `weights`. One whose weight is 0 or false is never picked. */
    weighted(weights) {
      const entries = Object.entries(weights).filter(([, weight]) => weight);
      let left = roll() * entries.reduce((sum, [, weight]) => sum + weight, 0);
      for (const [choice, weight] of entries) {
        left -= weight;
        if (left < 0) return choice;
      }
    },
  };
}
