//! A solver that makes one chosen mistake. The file that picks a mistake says what it is.

use std::collections::{HashMap, HashSet};

use Mistake::*;

// Each solution constructs only one of these.
#[allow(dead_code)]
#[derive(Clone, Copy, PartialEq)]
pub enum Mistake {
    AllowsSwap,
    AllowsCollision,
    ParkedCartVanishes,
    LeavesGoal,
    MayWait,
    StartNotVisited,
    SharedTrail,
    RedMovesFirst,
    NoFollowing,
    OtherGoalIsWall,
    ParksOnAnyGoal,
    NoTrailAfterParking,
    NeverPassesGoal,
    OnlyGetsCloser,
    WrapsAround,
    RemembersPairs,
    ForgetsTrails,
    ClearsArrivalFlags,
    NeverUnmarks,
    FirstFound,
    ElevenTurns,
    ReturnsInfinity,
    ExpectsAWay,
    RepeatsParkedCart,
}

const STEPS: [(i32, i32); 5] = [(-1, 0), (0, -1), (0, 1), (1, 0), (0, 0)];
const RED: usize = 0;
const BLUE: usize = 1;
const NEVER: i32 = 16;

type Cell = (i32, i32);

/// Red's cell, then blue's.
type Pair = [Cell; 2];

struct Search {
    mistake: Mistake,
    maze: Vec<Vec<i32>>,
    goals: Pair,
    trails: [HashSet<Cell>; 2],
    arrived: [bool; 2],
    /// The fewest turns in which each pair has been reached.
    known: HashMap<Pair, i32>,
    best: i32,
}

fn find(maze: &[Vec<i32>], mark: i32) -> Cell {
    let y = maze.iter().position(|row| row.contains(&mark)).unwrap();
    let x = maze[y].iter().position(|&cell| cell == mark).unwrap();
    (y as i32, x as i32)
}

fn distance(from: Cell, to: Cell) -> i32 {
    (from.0 - to.0).abs() + (from.1 - to.1).abs()
}

impl Search {
    fn step(&self, (y, x): Cell, (dy, dx): Cell) -> Option<Cell> {
        let (mut y, mut x) = (y + dy, x + dx);
        if self.mistake == WrapsAround {
            y += if y < 0 { self.maze.len() as i32 } else { 0 };
            x += if x < 0 { self.maze[0].len() as i32 } else { 0 };
        }
        (*self.maze.get(y as usize)?.get(x as usize)? != 5).then_some((y, x))
    }

    fn may_enter(&self, cart: usize, from: Cell, to: Cell) -> bool {
        let (other, goal) = (1 - cart, self.goals[cart]);
        match self.mistake {
            ForgetsTrails => true,
            NoTrailAfterParking if self.arrived[other] => true,
            SharedTrail if self.trails[other].contains(&to) => false,
            OtherGoalIsWall if to == self.goals[other] => false,
            NeverPassesGoal if distance(from, goal) == 1 && to != goal => false,
            OnlyGetsCloser if distance(to, goal) > distance(from, goal) => false,
            _ => !self.trails[cart].contains(&to),
        }
    }

    fn destination(&self, cart: usize, from: Cell, step: Cell) -> Option<Cell> {
        let moved = self.step(from, step).filter(|&to| self.may_enter(cart, from, to));
        let stands = step == (0, 0);
        match (self.mistake, self.arrived[cart]) {
            (RepeatsParkedCart, true) => (!stands).then_some(from),
            (LeavesGoal, true) | (MayWait, false) if stands => Some(from),
            (LeavesGoal, true) => moved,
            (_, true) => stands.then_some(from),
            (_, false) => moved.filter(|_| !stands),
        }
    }

    fn legal(&self, now: Pair, next: Pair) -> bool {
        let collide = next[RED] == next[BLUE];
        let (red_follows, blue_follows) = (next[RED] == now[BLUE], next[BLUE] == now[RED]);
        let swap = red_follows && blue_follows;
        match self.mistake {
            _ if next == now => false,
            AllowsSwap => !collide,
            AllowsCollision if self.arrived == [false; 2] => !swap,
            ParkedCartVanishes if self.arrived != [false; 2] => true,
            RedMovesFirst => !collide && !red_follows,
            NoFollowing => !collide && !red_follows && !blue_follows,
            _ => !collide && !swap,
        }
    }

    fn gives_up(&mut self, now: Pair, turns: i32) -> bool {
        match self.mistake {
            RepeatsParkedCart => false,
            _ if turns + 1 >= self.best => true,
            FirstFound => self.best < NEVER,
            ElevenTurns => turns >= 11,
            // `MayWait` needs this too, or it would be slow as well as wrong.
            RemembersPairs | ForgetsTrails | MayWait => {
                let known = self.known.entry(now).or_insert(NEVER);
                std::mem::replace(known, turns.min(*known)) <= turns
            }
            _ => false,
        }
    }

    fn take_turn(&mut self, next: Pair, turns: i32) {
        let arrived = self.arrived;
        let newly_marked = [RED, BLUE].map(|cart| self.trails[cart].insert(next[cart]));
        self.arrived = [RED, BLUE].map(|cart| match self.mistake {
            LeavesGoal if arrived[cart] => true,
            ParksOnAnyGoal => self.goals.contains(&next[cart]),
            _ => next[cart] == self.goals[cart],
        });
        self.search(next, turns + 1);
        self.arrived = if self.mistake == ClearsArrivalFlags { [false; 2] } else { arrived };
        for cart in [RED, BLUE] {
            if newly_marked[cart] && self.mistake != NeverUnmarks {
                self.trails[cart].remove(&next[cart]);
            }
        }
    }

    fn search(&mut self, now: Pair, turns: i32) {
        if self.arrived == [true; 2] {
            self.best = self.best.min(turns);
        } else if !self.gives_up(now, turns) {
            for red_step in STEPS {
                for blue_step in STEPS {
                    let red = self.destination(RED, now[RED], red_step);
                    let blue = self.destination(BLUE, now[BLUE], blue_step);
                    match red.zip(blue).map(Pair::from) {
                        Some(next) if self.legal(now, next) => self.take_turn(next, turns),
                        _ => {}
                    }
                }
            }
        }
    }
}

pub fn solve(mistake: Mistake, maze: Vec<Vec<i32>>) -> i32 {
    let starts = [find(&maze, 1), find(&maze, 2)];
    let mut search = Search {
        mistake,
        goals: [find(&maze, 3), find(&maze, 4)],
        maze,
        trails: starts.map(|start| match mistake {
            StartNotVisited => HashSet::new(),
            _ => HashSet::from([start]),
        }),
        arrived: [false; 2],
        known: HashMap::new(),
        best: NEVER,
    };
    search.search(starts, 0);
    let found = Some(search.best).filter(|&best| best < NEVER);
    match mistake {
        ReturnsInfinity => search.best,
        ExpectsAWay => found.unwrap(),
        _ => found.unwrap_or(0),
    }
}
