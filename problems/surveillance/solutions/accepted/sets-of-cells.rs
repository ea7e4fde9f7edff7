//! Adds one camera at a time, keeping every distinct set of floor cells that could still be unseen.

use std::collections::HashSet;
use std::io;

/// Whether a camera of this type can look in exactly these directions: up, right, down and left, one bit each.
fn can_look(kind: usize, directions: u32) -> bool {
    let opposite = directions == 0b0101 || directions == 0b1010;
    matches!(
        (kind, directions.count_ones(), opposite),
        (1, 1, _) | (2, 2, true) | (3, 2, false) | (4, 3, _) | (5, 4, _)
    )
}

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let numbers: Vec<usize> =
        input.split_whitespace().map(|token| token.parse().unwrap()).collect();
    let (columns, office) = (numbers[1], &numbers[2..]);
    let until_wall = |cells: &mut dyn Iterator<Item = usize>| -> u64 {
        cells.take_while(|&cell| office[cell] != 6).map(|cell| 1 << cell).sum()
    };

    let floor = (0..office.len()).filter(|&cell| office[cell] == 0);
    let mut unseen = HashSet::from([floor.map(|cell| 1 << cell).sum::<u64>()]);
    for camera in (0..office.len()).filter(|&cell| (1..=5).contains(&office[cell])) {
        let row = camera - camera % columns;
        let lines = [
            until_wall(&mut (0..=camera).rev().step_by(columns)),
            until_wall(&mut (camera..row + columns)),
            until_wall(&mut (camera..office.len()).step_by(columns)),
            until_wall(&mut (row..=camera).rev()),
        ];
        let mut next = HashSet::new();
        for directions in (0..16).filter(|&directions| can_look(office[camera], directions)) {
            let lenses = (0..4).filter(|lens| directions >> lens & 1 == 1);
            let view = lenses.fold(0, |view, lens| view | lines[lens]);
            next.extend(unseen.iter().map(|cells| cells & !view));
        }
        unseen = next;
    }
    println!("{}", unseen.iter().map(|cells| cells.count_ones()).min().unwrap());
}
