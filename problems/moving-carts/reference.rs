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

/// The fewest turns that bring both carts to their goals, or 0 if none do.
///
/// # Panics
///
/// If the maze is malformed.
pub fn solution(maze: Vec<Vec<i32>>) -> i32 {
    let maze = Maze::new(maze);
    let mut reached = vec![Carts {
        red: Cart::new(maze.find(RED_START), maze.find(RED_GOAL)),
        blue: Cart::new(maze.find(BLUE_START), maze.find(BLUE_GOAL)),
    }];
    let mut turns = 0;
    // Every turn lengthens a trail, so the carts run out of moves.
    while !reached.is_empty() {
        if reached.iter().any(Carts::arrived) {
            return turns;
        }
        reached = reached.iter().flat_map(|carts| carts.legal_turns(&maze)).collect();
        turns += 1;
    }
    0
}
