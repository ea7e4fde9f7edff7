"""Depth-first search that gives up on a branch once it cannot beat the best so far."""


def solution(maze):
    cells = {(y, x): mark for y, row in enumerate(maze) for x, mark in enumerate(row) if mark != 5}
    place = {mark: cell for cell, mark in cells.items()}
    best = never = len(cells)

    def moves(cell, trail, goal):
        if cell == goal:
            return [cell]
        y, x = cell
        around = (y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)
        return [near for near in around if near in cells and near not in trail]

    def search(red, blue, red_trail, blue_trail, turns):
        nonlocal best
        if turns >= best:
            return
        if (red, blue) == (place[3], place[4]):
            best = turns
            return
        blue_moves = moves(blue, blue_trail, place[4])
        for next_red in moves(red, red_trail, place[3]):
            for next_blue in blue_moves:
                if next_red != next_blue and (next_red, next_blue) != (blue, red):
                    search(next_red, next_blue, red_trail | {next_red}, blue_trail | {next_blue}, turns + 1)

    search(place[1], place[2], {place[1]}, {place[2]}, 0)
    return 0 if best == never else best
