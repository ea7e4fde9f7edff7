#!/bin/sh
# A whole program for a function problem: it reads the maze as JSON and prints the result.
exec awk '
# Lists the routes of one cart. A route is a string with one letter per cell.
function walk(cart, cell, route,    letter) {
    if (!(cell in maze)) return
    letter = sprintf("%c", 65 + cell)
    if (index(route, letter)) return
    route = route letter
    if (maze[cell] == cart + 2) {
        routes[cart, ++count[cart]] = route
        return
    }
    walk(cart, cell - 5, route); walk(cart, cell + 5, route)
    walk(cart, cell - 1, route); walk(cart, cell + 1, route)
}

function at(route, step) {
    return substr(route, step < length(route) ? step : length(route), 1)
}

function clash(red, blue, steps,    step) {
    for (step = 2; step <= steps; step++) {
        if (at(red, step) == at(blue, step)) return 1
        if (at(red, step) == at(blue, step - 1) && at(blue, step) == at(red, step - 1)) return 1
    }
    return 0
}

{
    # Rows are five cells apart, so that a step off one side never lands in the next row.
    cell = 0
    for (i = 1; i <= length($0); i++) {
        symbol = substr($0, i, 1)
        if (symbol == "]") cell = 5 * ++row
        if (symbol ~ /[0-4]/) { maze[cell] = symbol + 0; place[symbol] = cell }
        if (symbol ~ /[0-5]/) cell++
    }
}

END {
    walk(1, place[1], ""); walk(2, place[2], "")
    best = 0
    for (i = 1; i <= count[1]; i++) {
        for (j = 1; j <= count[2]; j++) {
            red = routes[1, i]; blue = routes[2, j]
            steps = length(red) > length(blue) ? length(red) : length(blue)
            if ((!best || steps - 1 < best) && !clash(red, blue, steps)) best = steps - 1
        }
    }
    print best
}'
