//! Asks whether one turn is enough, then two, and so on. A trail is a bit mask that starts with the walls.

#[derive(Clone, Copy)]
struct Cart {
    cell: usize,
    goal: usize,
    closed: u32,
}

fn distance(from: usize, to: usize, width: usize) -> usize {
    (from / width).abs_diff(to / width) + (from % width).abs_diff(to % width)
}

fn moves(cart: Cart, width: usize) -> impl Iterator<Item = Cart> {
    let allowed = move |&cell: &usize| match cart.cell == cart.goal {
        true => cell == cart.goal,
        false => distance(cart.cell, cell, width) == 1 && cart.closed >> cell & 1 == 0,
    };
    (0..16).filter(allowed).map(move |cell| Cart { cell, closed: cart.closed | 1 << cell, ..cart })
}

fn possible(red: Cart, blue: Cart, width: usize, turns: usize) -> bool {
    if [red, blue].iter().any(|cart| distance(cart.cell, cart.goal, width) > turns) {
        return false;
    }
    turns == 0
        || moves(red, width).any(|next_red| {
            moves(blue, width).any(|next_blue| {
                next_red.cell != next_blue.cell
                    && (next_red.cell, next_blue.cell) != (blue.cell, red.cell)
                    && possible(next_red, next_blue, width, turns - 1)
            })
        })
}

fn solution(maze: Vec<Vec<i32>>) -> i32 {
    let (cells, width) = (maze.concat(), maze[0].len());
    let find = |mark| cells.iter().position(|&cell| cell == mark).unwrap();
    let walls = (0..16).filter(|&cell| cells.get(cell).is_none_or(|&mark| mark == 5));
    let walls: u32 = walls.map(|cell| 1 << cell).sum();
    let cart = |start, goal| Cart {
        cell: find(start),
        goal: find(goal),
        closed: walls | 1 << find(start),
    };
    let turns = (1..cells.len()).find(|&turns| possible(cart(1, 3), cart(2, 4), width, turns));
    turns.unwrap_or(0) as i32
}
