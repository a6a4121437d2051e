// An adapter for the npm package engine-blackjack.
const { Game, actions, presets } = require("engine-blackjack");

const card = (text) => ({ text, suite: "spades", value: { A: 1 }[text] || Number(text) || 10 });
const texts = (cards) => cards.map((card) => card.text);

function play(request) {
  const game = new Game(null, presets.getRules({ insurance: false }));
  game.setState({ deck: request.shoe.split(" ").map(card).reverse() });
  const steps = request.actions.split(" ").filter(Boolean);
  let state = game.dispatch(actions.deal({ bet: request.bet }));
  while (state.stage !== "done") {
    const step = steps.shift() || "stand";
    state = game.dispatch(actions[step]({ position: state.stage.replace("player-turn-", "") }));
    if (state.history.at(-1).type === "INVALID") return { error: `${step} is not allowed` };
  }
  const hands = [state.handInfo.right, state.handInfo.left].filter((hand) => hand.cards);
  const net = state.wonOnRight + state.wonOnLeft - state.finalBet;
  const player = hands.map((hand) => texts(hand.cards));
  return { player, dealer: texts(state.dealerCards), insurance: false, net };
}

require("readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => console.log(JSON.stringify(play(JSON.parse(line)))));
