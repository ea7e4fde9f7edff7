//! Lists every route of each cart on its own, then looks for the quickest pair that never clashes.

type Cell = (usize, usize);

fn find(maze: &[Vec<i32>], mark: i32) -> Cell {
    let y = maze.iter().position(|row| row.contains(&mark)).unwrap();
    (y, maze[y].iter().position(|&cell| cell == mark).unwrap())
}

fn routes(maze: &[Vec<i32>], start: i32, goal: i32) -> Vec<Vec<Cell>> {
    let mut finished = Vec::new();
    let mut unfinished = vec![vec![find(maze, start)]];
    while let Some(route) = unfinished.pop() {
        let (y, x) = route[route.len() - 1];
        if maze[y][x] == goal {
            finished.push(route);
            continue;
        }
        for next in [
            (y.wrapping_sub(1), x),
            (y + 1, x),
            (y, x.wrapping_sub(1)),
            (y, x + 1),
        ] {
            let cell = maze.get(next.0).and_then(|row| row.get(next.1));
            if cell.is_some_and(|&cell| cell != 5) && !route.contains(&next) {
                unfinished.push([&route[..], &[next]].concat());
            }
        }
    }
    finished
}

/// A cart that has finished its route stays on the last cell.
fn at(route: &[Cell], turn: usize) -> Cell {
    route[turn.min(route.len() - 1)]
}

fn turns_together(red: &[Cell], blue: &[Cell]) -> Option<usize> {
    let turns = red.len().max(blue.len()) - 1;
    let clash = (1..=turns).any(|turn| {
        let swap = at(red, turn) == at(blue, turn - 1) && at(blue, turn) == at(red, turn - 1);
        swap || at(red, turn) == at(blue, turn)
    });
    (!clash).then_some(turns)
}

fn solution(maze: Vec<Vec<i32>>) -> i32 {
    let (reds, blues) = (routes(&maze, 1, 3), routes(&maze, 2, 4));
    reds.iter()
        .flat_map(|red| blues.iter().filter_map(|blue| turns_together(red, blue)))
        .min()
        .unwrap_or(0) as i32
}
