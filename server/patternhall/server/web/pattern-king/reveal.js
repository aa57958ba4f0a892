// The steps of a duel's replay with both sides' secret goals and drawn tiles shown.

/** @import * as P from "../protocol.js" */

/** @param {P.KingStep[]} steps @returns {P.KingStep[]} */
export function revealDuel(steps) {
  const hands = steps[steps.length - 1].view.goals;
  return steps.map((step, at) => {
    const { view } = step;
    // A goal that is still secret is not complete yet.
    const goals = view.goals.map((hand, seat) =>
      hand.map((goal, place) => {
        const card = hands[seat][place];
        return goal ?? (card && { ...card, cells: null });
      }),
    );
    const drawn = view.has_drawn ? (view.drawn ?? nextPlaced(steps.slice(at + 1))) : null;
    return { ...step, view: { ...view, goals, drawn, secret: goals.map(() => []) } };
  });
}

/** @param {P.KingStep[]} steps */
function nextPlaced(steps) {
  return (
    steps.flatMap(({ events }) => events).find((event) => event.type === "placed")?.tile ?? null
  );
}
