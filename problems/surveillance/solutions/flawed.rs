//! A solver that makes one chosen mistake. The file that picks a mistake says what it is.

use std::io;

use Mistake::*;

// Each solution constructs only one of these.
#[allow(dead_code)]
#[derive(Clone, Copy, PartialEq)]
pub enum Mistake {
    CamerasBlockView,
    SeesThroughWalls,
    StopsAtSeenCell,
    SixViewsMakeWall,
    UndoClearsCells,
    UndoClearsSameType,
    SeesSixCells,
    ViewAsLongAsRows,
    MissesFirstRow,
    WrapsAroundRows,
    ThreeRotations,
    Type2NeverTurns,
    Type3MissesLastTurn,
    Type3MayLookOpposite,
    Type4MissesOneTurn,
    NeverFacesEdge,
    SameTypeTurnsTogether,
    Greedy,
    SkipsUselessTurns,
    IgnoresEighthCamera,
    BestStartsAt63,
    CountsCameraCells,
    NeedsACamera,
    TriesEveryOrder,
}

const STEPS: [(i32, i32); 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];
const WALL: i32 = 6;

/// The office with what is seen so far: an unseen floor cell holds 0.
type Marks = [i32; 64];

struct Search {
    mistake: Mistake,
    rows: i32,
    columns: i32,
    office: Marks,
    /// The rotation last chosen for each type.
    chosen: [Option<usize>; 6],
    best: usize,
}

impl Search {
    fn inside(&self, y: i32, x: i32) -> bool {
        match self.mistake {
            WrapsAroundRows => (0..self.rows * self.columns).contains(&(y * self.columns + x)),
            MissesFirstRow if y == 0 => false,
            _ => (0..self.rows).contains(&y) && (0..self.columns).contains(&x),
        }
    }

    /// Each rotation is a set of directions, one bit each.
    fn rotations(&self, kind: i32) -> &'static [usize] {
        let all: &[usize] = match (kind, self.mistake) {
            (1, _) => &[0b0001, 0b0010, 0b0100, 0b1000],
            (2, Type2NeverTurns) => &[0b1010],
            (2, _) => &[0b0101, 0b1010],
            (3, Type3MissesLastTurn) => &[0b0011, 0b0110, 0b1100],
            (3, Type3MayLookOpposite) => &[0b0011, 0b0110, 0b1100, 0b1001, 0b0101, 0b1010],
            (3, _) => &[0b0011, 0b0110, 0b1100, 0b1001],
            (4, Type4MissesOneTurn) => &[0b0111, 0b1110, 0b1011],
            (4, _) => &[0b0111, 0b1110, 0b1101, 0b1011],
            _ => &[0b1111],
        };
        if self.mistake == ThreeRotations { &all[..all.len().min(3)] } else { all }
    }

    fn line(&self, camera: usize, direction: usize) -> impl Iterator<Item = usize> + '_ {
        let reach = match self.mistake {
            SeesSixCells => 6,
            ViewAsLongAsRows => self.rows,
            _ => 7,
        };
        let (dy, dx) = STEPS[direction];
        let (y, x) = (camera as i32 / self.columns, camera as i32 % self.columns);
        (1..=reach)
            .map(move |distance| (y + dy * distance, x + dx * distance))
            .take_while(|&(y, x)| self.inside(y, x))
            .map(|(y, x)| (y * self.columns + x) as usize)
    }

    fn view(&self, marks: &Marks, camera: usize, rotation: usize) -> Vec<usize> {
        let mut cells = Vec::with_capacity(14);
        for direction in (0..4).filter(|direction| rotation >> direction & 1 == 1) {
            for cell in self.line(camera, direction) {
                match (self.mistake, marks[cell]) {
                    (SeesThroughWalls, WALL) => {}
                    (_, WALL) | (CamerasBlockView, 1..) | (StopsAtSeenCell, ..0) => break,
                    (CountsCameraCells | SixViewsMakeWall, _) => cells.push(cell),
                    _ if self.office[cell] == 0 => cells.push(cell),
                    _ => {}
                }
            }
        }
        cells
    }

    fn rotations_to_try(&self, marks: &Marks, camera: usize) -> Vec<usize> {
        let kind = self.office[camera];
        let news = |&rotation: &usize| {
            let view = self.view(marks, camera, rotation);
            view.iter().filter(|&&cell| marks[cell] == 0).count()
        };
        let faces_edge = |rotation: usize| {
            (0..4).any(|lens| rotation >> lens & 1 == 1 && self.line(camera, lens).count() == 0)
        };
        let all = self.rotations(kind).iter().copied();
        match (self.mistake, self.chosen[kind as usize]) {
            (Greedy, _) => Vec::from_iter(all.max_by_key(news)),
            (SkipsUselessTurns, _) => all.filter(|rotation| news(rotation) > 0).collect(),
            (NeverFacesEdge, _) => all.filter(|&rotation| !faces_edge(rotation)).collect(),
            (SameTypeTurnsTogether, Some(rotation)) => vec![rotation],
            _ => all.collect(),
        }
    }

    fn turn(&mut self, marks: &mut Marks, camera: usize, others: &[usize]) {
        let kind = self.office[camera];
        for rotation in self.rotations_to_try(marks, camera) {
            let (before, view) = (*marks, self.view(marks, camera, rotation));
            for &cell in &view {
                marks[cell] = match (self.mistake, marks[cell]) {
                    (SixViewsMakeWall, views) => views + 1,
                    (_, 0..) => -kind,
                    (_, mark) => mark,
                };
            }
            let chosen = self.chosen;
            self.chosen[kind as usize] = Some(rotation);
            self.search(marks, others);
            self.chosen = chosen;

            // These two undo by looking again, so they do not use the saved marks.
            for cell in self.view(marks, camera, rotation) {
                match self.mistake {
                    SixViewsMakeWall => marks[cell] -= 1,
                    UndoClearsSameType if marks[cell] == -kind => marks[cell] = 0,
                    _ => {}
                }
            }
            match self.mistake {
                SixViewsMakeWall | UndoClearsSameType => {}
                UndoClearsCells => view.iter().for_each(|&cell| marks[cell] = 0),
                _ => *marks = before,
            }
        }
    }

    fn search(&mut self, marks: &mut Marks, cameras: &[usize]) {
        if cameras.is_empty() {
            let most = if self.mistake == CountsCameraCells { 5 } else { 0 };
            let blind = marks.iter().filter(|mark| (0..=most).contains(*mark));
            self.best = self.best.min(blind.count());
        } else if self.mistake == TriesEveryOrder {
            for next in 0..cameras.len() {
                let others = [&cameras[..next], &cameras[next + 1..]].concat();
                self.turn(marks, cameras[next], &others);
            }
        } else {
            self.turn(marks, cameras[0], &cameras[1..]);
        }
    }
}

pub fn run(mistake: Mistake) {
    let input = io::read_to_string(io::stdin()).unwrap();
    let mut numbers = input.split_whitespace().map(|token| token.parse().unwrap());
    let (rows, columns) = (numbers.next().unwrap(), numbers.next().unwrap());
    let mut office: Marks = std::array::from_fn(|_| numbers.next().unwrap_or(WALL));
    let mut cameras: Vec<usize> = (0..64).filter(|&cell| (1..=5).contains(&office[cell])).collect();
    if mistake == IgnoresEighthCamera {
        cameras.truncate(7);
    }
    let best = if mistake == BestStartsAt63 { 63 } else { 64 };
    let mut search = Search { mistake, rows, columns, office, chosen: [None; 6], best };
    match mistake {
        NeedsACamera => search.turn(&mut office, cameras[0], &cameras[1..]),
        _ => search.search(&mut office, &cameras),
    }
    println!("{}", search.best);
}
