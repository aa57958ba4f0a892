// The steps of a replay with every match shown, which the players had yet to find.

/** @import * as P from "../protocol.js" */

/** @param {P.ShowStep[]} steps @returns {P.ShowStep[]} */
export function revealShow(steps) {
  const byRound = new Map(
    steps.filter(({ view }) => view.matches).map(({ view }) => [view.round, view.matches]),
  );
  return steps.map((step) => {
    const matches = step.view.board && (byRound.get(step.view.round) ?? null);
    return { ...step, view: { ...step.view, matches } };
  });
}

/** @param {P.RunStep[]} steps @returns {P.RunStep[]} */
export function revealRun(steps) {
  const { matches, targets } = steps[steps.length - 1].view;
  return steps.map((step) =>
    step.view.board ? { ...step, view: { ...step.view, matches, targets } } : step,
  );
}
