//! Tests the portable and the AVX2 build of the solver against two simple independent solvers.
//! Tests the shrinker on known bugs.

use std::collections::HashSet;

use proptest::prelude::*;

use super::super::Builtin::Swea1868;
use super::super::lines::LineReader;
use super::super::tests::{generate, seeded, smallest_failure};
use super::solver::solve_portably;

/// Which neighbours a zero cell opens. All variants but `Correct` are common bugs.
#[derive(Clone, Copy, PartialEq)]
enum Cascade {
    Correct,
    FourWay,
    SkipsDiagonalZeros,
}

/// A direct simulation of the game in the statement, with cells numbered in reading order.
struct Game {
    side: usize,
    mines: Vec<bool>,
    cascade: Cascade,
}

impl Game {
    fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> {
        let near = |index: usize| index.saturating_sub(1)..self.side.min(index + 2);
        near(cell / self.side)
            .flat_map(move |row| near(cell % self.side).map(move |column| row * self.side + column))
    }

    fn is_zero(&self, cell: usize) -> bool {
        self.neighbours(cell).all(|near| !self.mines[near])
    }

    /// Clicks on `cell`. `done` holds the mines and the opened cells.
    fn click(&self, cell: usize, done: &mut [bool]) {
        done[cell] = true;
        let mut pending = vec![cell];
        while let Some(from) = pending.pop() {
            if !self.is_zero(from) {
                continue;
            }
            for to in self.neighbours(from) {
                let straight =
                    to / self.side == from / self.side || to % self.side == from % self.side;
                let reached = match self.cascade {
                    Cascade::Correct => true,
                    Cascade::FourWay => straight,
                    Cascade::SkipsDiagonalZeros => straight || !self.is_zero(to),
                };
                if reached && !std::mem::replace(&mut done[to], true) {
                    pending.push(to);
                }
            }
        }
    }

    fn clicks_with_zeros_first(&self) -> usize {
        let (zeros, rest): (Vec<_>, Vec<_>) =
            (0..self.mines.len()).partition(|&cell| self.is_zero(cell));
        let mut done = self.mines.clone();
        let mut clicks = 0;
        for cell in zeros.into_iter().chain(rest) {
            if !done[cell] {
                self.click(cell, &mut done);
                clicks += 1;
            }
        }
        clicks
    }

    /// Searches every order of clicks, breadth first.
    fn clicks_in_the_best_order(&self) -> usize {
        let mut states = HashSet::from([self.mines.clone()]);
        let mut clicks = 0;
        while !states.contains(&vec![true; self.mines.len()]) {
            let mut next = HashSet::new();
            for done in states {
                for cell in (0..done.len()).filter(|&cell| !done[cell]) {
                    let mut done = done.clone();
                    self.click(cell, &mut done);
                    next.insert(done);
                }
            }
            (states, clicks) = (next, clicks + 1);
        }
        clicks
    }
}

fn play(input: &str, cascade: Cascade, clicks: fn(&Game) -> usize) -> String {
    let mut lines = input.lines();
    let boards: usize = lines.next().unwrap().parse().unwrap();
    let answer = |number| {
        let side = lines.next().unwrap().parse().unwrap();
        let cells = lines.by_ref().take(side).flat_map(str::chars);
        let mines = cells.map(|cell| cell == '*').collect();
        format!(
            "#{number} {}\n",
            clicks(&Game {
                side,
                mines,
                cascade
            })
        )
    };
    (1..=boards).map(answer).collect()
}

fn solve(input: &str) -> String {
    Swea1868.solve(input.as_bytes()).unwrap()
}

fn assert_both_builds_match(input: &str, oracle: fn(&Game) -> usize) {
    let expected = play(input, Cascade::Correct, oracle);
    assert_eq!(solve(input), expected);
    assert_eq!(
        solve_portably(LineReader::lenient(input.as_bytes())).unwrap(),
        expected
    );
}

#[test]
fn gives_the_published_answer() {
    let sample = "2/3/..*/..*/**./5/..*../..*../.*..*/.*.../.*...".replace('/', "\n");
    assert_eq!(solve(&sample), "#1 2\n#2 8\n");
}

#[test]
fn agrees_with_a_flood_fill_around_word_boundaries() {
    for side in [63, 64, 65, 127, 128, 129] {
        let input = generate(Swea1868, &format!("{side} {side} 7% diagonals 3%@5 14%")).unwrap();
        assert_both_builds_match(&input, Game::clicks_with_zeros_first);
    }
}

#[test]
fn the_largest_boards_need_only_a_small_stack() {
    let input = generate(Swea1868, "1 300 empty winding 8%").unwrap();
    let check = move || assert_both_builds_match(&input, Game::clicks_with_zeros_first);
    let thread = std::thread::Builder::new().stack_size(128 * 1024);
    thread.spawn(check).unwrap().join().unwrap();
}

#[test]
fn wrong_cascades_shrink_quickly_to_one_small_board() {
    for cascade in [Cascade::FourWay, Cascade::SkipsDiagonalZeros] {
        for seed in 0..30 {
            let fails =
                |input: &str| play(input, cascade, Game::clicks_with_zeros_first) != solve(input);
            let (input, tried) = smallest_failure(Swea1868, seed, 1 + seed, fails);
            let header: Vec<usize> = input.lines().take(2).flat_map(str::parse).collect();
            assert!(matches!(header[..], [1, ..=5]), "{input}");
            assert!(tried < 1000, "{tried} candidates for seed {seed}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn agrees_with_a_flood_fill(seed: u64, size in 1..=40) {
        let input = generate(Swea1868, &format!("{seed} {size}")).unwrap();
        assert_both_builds_match(&input, Game::clicks_with_zeros_first);
    }

    #[test]
    fn no_order_of_clicks_is_shorter(seed: u64, size in 1..=4, percent in 0..30) {
        let input = generate(Swea1868, &format!("{seed} {size} {percent}%")).unwrap();
        assert_both_builds_match(&input, Game::clicks_in_the_best_order);
    }
}
