//! Moving carts: plays every legal turn, breadth first, so the first arrival is the quickest.

const MAX_SIDE: usize = 4;
const RED_START: i32 = 1;
const BLUE_START: i32 = 2;
const RED_GOAL: i32 = 3;
const BLUE_GOAL: i32 = 4;
const WALL: i32 = 5;

const STEPS: [(isize, isize); 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];

/// Row and column.
type Cell = (usize, usize);

struct Maze(Vec<Vec<i32>>);

#[derive(Clone, Copy)]
struct Cart {
    cell: Cell,
    goal: Cell,
    trail: [[bool; MAX_SIDE]; MAX_SIDE],
}

#[derive(Clone, Copy)]
struct Carts {
    red: Cart,
    blue: Cart,
}

impl Maze {
    fn new(rows: Vec<Vec<i32>>) -> Maze {
        let (height, width) = (rows.len(), rows.first().map_or(0, Vec::len));
        assert!(
            (1..=MAX_SIDE).contains(&height) && (1..=MAX_SIDE).contains(&width),
            "malformed maze: each side must be 1 to {MAX_SIDE}, found {height} by {width}"
        );
        assert!(
            rows.iter().all(|row| row.len() == width),
            "malformed maze: the rows differ in length"
        );
        for value in rows.iter().flatten() {
            assert!(
                (0..=WALL).contains(value),
                "malformed maze: a cell must be 0 to {WALL}, found {value}"
            );
        }
        Maze(rows)
    }

    fn find(&self, mark: i32) -> Cell {
        let found: Vec<Cell> = (0..self.0.len())
            .flat_map(|row| (0..self.0[row].len()).map(move |column| (row, column)))
            .filter(|&(row, column)| self.0[row][column] == mark)
            .collect();
        match found[..] {
            [cell] => cell,
            _ => panic!("malformed maze: expected exactly one {mark}, found {}", found.len()),
        }
    }

    fn open_neighbours(&self, (row, column): Cell) -> impl Iterator<Item = Cell> + '_ {
        STEPS.iter().filter_map(move |&(down, right)| {
            let (row, column) = (row.checked_add_signed(down)?, column.checked_add_signed(right)?);
            (*self.0.get(row)?.get(column)? != WALL).then_some((row, column))
        })
    }
}

impl Cart {
    fn new(start: Cell, goal: Cell) -> Cart {
        let trail = Default::default();
        Cart { cell: start, goal, trail }.moved_to(start)
    }

    fn arrived(&self) -> bool {
        self.cell == self.goal
    }

    fn has_visited(&self, (row, column): Cell) -> bool {
        self.trail[row][column]
    }

    fn moved_to(mut self, cell: Cell) -> Cart {
        self.cell = cell;
        self.trail[cell.0][cell.1] = true;
        self
    }

    /// Where this cart could be after one turn if it were alone.
    fn moves(self, maze: &Maze) -> Vec<Cart> {
        if self.arrived() {
            return vec![self];
        }
        maze.open_neighbours(self.cell)
            .filter(|&cell| !self.has_visited(cell))
            .map(|cell| self.moved_to(cell))
            .collect()
    }
}

impl Carts {
    fn arrived(&self) -> bool {
        self.red.arrived() && self.blue.arrived()
    }

    fn collide(&self) -> bool {
        self.red.cell == self.blue.cell
    }

    fn swapped_with(&self, before: &Carts) -> bool {
        self.red.cell == before.blue.cell && self.blue.cell == before.red.cell
    }

    fn legal_turns(&self, maze: &Maze) -> Vec<Carts> {
        let (reds, blues) = (self.red.moves(maze), self.blue.moves(maze));
        reds.iter()
            .flat_map(|&red| blues.iter().map(move |&blue| Carts { red, blue }))
            .filter(|next| !next.collide() && !next.swapped_with(self))
            .collect()
    }
}

fn fewest_turns(maze: &Maze, start: Carts) -> Option<i32> {
    let mut reached = vec![start];
    let mut turns = 0;
    // Every turn lengthens a trail, so the carts run out of moves.
    while !reached.is_empty() {
        if reached.iter().any(Carts::arrived) {
            return Some(turns);
        }
        reached = reached.iter().flat_map(|carts| carts.legal_turns(maze)).collect();
        turns += 1;
    }
    None
}

/// The fewest turns that bring both carts to their goals, or 0 if none do.
///
/// # Panics
///
/// If the maze is malformed.
pub fn solution(maze: Vec<Vec<i32>>) -> i32 {
    let maze = Maze::new(maze);
    let start = Carts {
        red: Cart::new(maze.find(RED_START), maze.find(RED_GOAL)),
        blue: Cart::new(maze.find(BLUE_START), maze.find(BLUE_GOAL)),
    };
    if std::env::var_os("JUDGE_EXPLAIN").is_some() {
        eprint!("{}", picture::of_quickest_routes(&maze, start));
    }
    fewest_turns(&maze, start).unwrap_or(0)
}

/// What `judge explain` shows. No answer depends on it.
mod picture {
    use super::{Cart, Carts, Cell, Maze, WALL, fewest_turns};

    const BOARDS_ACROSS: usize = 5;
    const BOARD_WIDTH: usize = 15;
    const LEGEND: &str = "R and B are the carts, r and b their goals, and # is a wall.\n";

    pub fn of_quickest_routes(maze: &Maze, start: Carts) -> String {
        let (route, ending) = match fewest_turns(maze, start) {
            Some(turns) => (
                quickest(maze, start),
                format!("Both have arrived after turn {turns}, and no way is quicker."),
            ),
            None => (
                longest(maze, start),
                "Every attempt gets stuck. This one lasts longest, and has no legal turn left.\n\
                 The carts cannot both arrive, so the answer is 0."
                    .to_owned(),
            ),
        };
        let mut boards = vec![board("start".to_owned(), maze, &start)];
        for (turn, pair) in (1..).zip(route.windows(2)) {
            let (red, blue) = (arrow(pair[0].red, pair[1].red), arrow(pair[0].blue, pair[1].blue));
            boards.push(board(format!("{turn}: R{red} B{blue}"), maze, &pair[1]));
        }
        let mut text = LEGEND.to_owned();
        for band in boards.chunks(BOARDS_ACROSS) {
            for line in 0..=maze.0.len() {
                text.push('\n');
                text.extend(band.iter().map(|board| format!("{:BOARD_WIDTH$}", board[line])));
            }
            text.push('\n');
        }
        format!("{text}\n{ending}\n")
    }

    fn quickest(maze: &Maze, start: Carts) -> Vec<Carts> {
        let best_turn = |now: &Carts| {
            let turns = now.legal_turns(maze).into_iter().filter(|_| !now.arrived());
            let rated = turns.filter_map(|next| Some((fewest_turns(maze, next)?, next)));
            rated.min_by_key(|&(turns, _)| turns).map(|(_, next)| next)
        };
        std::iter::successors(Some(start), best_turn).collect()
    }

    fn longest(maze: &Maze, now: Carts) -> Vec<Carts> {
        let attempts = now.legal_turns(maze).into_iter().map(|next| longest(maze, next));
        [vec![now], attempts.max_by_key(Vec::len).unwrap_or_default()].concat()
    }

    fn arrow(before: Cart, after: Cart) -> char {
        let ((row, column), (to_row, to_column)) = (before.cell, after.cell);
        match (to_row as isize - row as isize, to_column as isize - column as isize) {
            (-1, _) => '↑',
            (1, _) => '↓',
            (_, -1) => '←',
            (_, 1) => '→',
            _ => '-',
        }
    }

    /// The title, and then the rows.
    fn board(title: String, maze: &Maze, Carts { red, blue }: &Carts) -> Vec<String> {
        let draw = |cell: Cell| match maze.0[cell.0][cell.1] {
            WALL => "# ",
            _ if cell == red.cell => "R ",
            _ if cell == blue.cell => "B ",
            _ if cell == red.goal => "r ",
            _ if cell == blue.goal => "b ",
            _ => "· ",
        };
        let row = |row: usize| (0..maze.0[row].len()).map(|column| draw((row, column))).collect();
        [title].into_iter().chain((0..maze.0.len()).map(row)).collect()
    }
}
