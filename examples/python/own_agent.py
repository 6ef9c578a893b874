"""A beam-search agent on the simulator's stepping interface.

python own_agent.py level.txt
"""

import sys

import levelscope as ls
from levelscope import Button

RUN = Button.RIGHT | Button.SPEED
MOVES = (RUN, RUN | Button.JUMP, Button.JUMP, Button.LEFT)
STEPS_PER_MOVE = 3
BEAM_WIDTH = 40


def search(start: ls.World) -> ls.World:
    """A world that has won, or else one of the last to survive."""
    beam = [start]
    while True:
        survivors = {}
        for world in beam:
            for move in MOVES:
                child = world.copy()
                status = child.step(move, STEPS_PER_MOVE)
                if status == "win":
                    return child
                if status == "running":
                    player = child.player  # One world to a place keeps the beam varied.
                    survivors[player.x // 8, -player.y // 8, player.jump_ready] = child
        if not survivors:
            return beam[0]
        beam = [survivors[place] for place in sorted(survivors, reverse=True)[:BEAM_WIDTH]]


if __name__ == "__main__":
    end = search(ls.World(sys.argv[1], game="mario"))
    print(end.status)
    print(end.buttons)
