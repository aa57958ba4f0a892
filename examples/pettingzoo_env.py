"""The Pattern King duel as a PettingZoo environment, in which two agents take turns."""

from random import Random
from typing import ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from patternhall.engine.pattern_king import DECKS
from patternhall.offline import Game

DUEL = "pattern-king", "duel"
ACTIONS = Game.new(*DUEL).all_actions


def features(update):
    """Bits: the pairs that each tile allows, and where each goal card is as far as we know."""
    view, me = update.view, update.seat
    tiles = np.array([*view.board, *view.tile_row, view.drawn or 0])
    places = [*([goal] for goal in view.goal_row), view.goals[me], view.goals[1 - me]]
    cards = np.zeros((len(places), len(DECKS.goals)))
    for place, goals in enumerate(places):
        cards[place, [goal.id for goal in goals if goal]] = 1
    pairs = tiles[:, None] >> np.arange(12) & 1
    return np.concatenate([pairs.ravel(), cards.ravel(), [view.has_burned]]).astype(np.int8)


class DuelEnv(AECEnv):
    metadata: ClassVar = {"name": "pattern_king_duel_v0", "render_modes": []}

    def __init__(self):
        super().__init__()
        self.possible_agents, self.seeds = ["seat_0", "seat_1"], Random()
        size = len(features(Game.new(*DUEL).update(0)))
        bits = {"observation": size, "action_mask": len(ACTIONS)}
        self.observation_spaces = {
            agent: spaces.Dict({name: spaces.Box(0, 1, (n,), np.int8) for name, n in bits.items()})
            for agent in self.possible_agents
        }
        self.action_spaces = {a: spaces.Discrete(len(ACTIONS)) for a in self.possible_agents}

    def observation_space(self, agent):
        return self.observation_spaces[agent]

    def action_space(self, agent):
        return self.action_spaces[agent]

    def reset(self, seed=None, options=None):
        if seed is not None:
            self.seeds.seed(seed)
        self.game, self.agents = (
            Game.new(*DUEL, self.seeds.getrandbits(64)),
            self.possible_agents[:],
        )
        self.rewards, self._cumulative_rewards = (dict.fromkeys(self.agents, 0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False) for _ in range(2))
        self.infos = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[self.game.to_act[0]]

    def observe(self, agent):
        seat = self.possible_agents.index(agent)
        legal = set(self.game.legal_actions(seat))
        mask = np.array([action in legal for action in ACTIONS], np.int8)
        return {"observation": features(self.game.update(seat)), "action_mask": mask}

    def step(self, action):
        if self.terminations[self.agent_selection]:
            return self._was_dead_step(action)
        self.game = self.game.apply(self.game.to_act[0], ACTIONS[action])
        if result := self.game.result:
            for seat, agent in enumerate(self.agents):
                self.rewards[agent] = (seat in result.winners) - (1 - seat in result.winners)
                self.terminations[agent] = True
            self._accumulate_rewards()
        else:
            self.agent_selection = self.agents[self.game.to_act[0]]
        return None
