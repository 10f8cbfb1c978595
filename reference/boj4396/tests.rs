//! Tests the solver against the published answers and against a simple independent solver. Tests
//! the shrinker on a known bug.

use proptest::prelude::*;

use super::super::Builtin::Boj4396;
use super::super::tests::{generate, seeded, smallest_failure};

fn solve(input: &str) -> String {
    Boj4396.solve(input.as_bytes()).unwrap()
}

/// Solves an input by playing its moves one by one. If `shows_every_mine` is false, this function
/// imitates a common bug.
fn play(input: &str, shows_every_mine: bool) -> String {
    let lines: Vec<&str> = input.lines().skip(1).collect();
    let (board, moves) = lines.split_at(lines.len() / 2);
    let find = |rows: &[&str], mark| -> Vec<(usize, usize)> {
        let rows = rows.iter().enumerate();
        rows.flat_map(|(y, row)| row.match_indices(mark).map(move |(x, _)| (y, x)))
            .collect()
    };
    let mines = find(board, '*');
    let mut picture = vec![vec![".".to_string(); board.len()]; board.len()];
    for (y, x) in find(moves, 'x') {
        let near = |mine: &&(usize, usize)| mine.0.abs_diff(y) <= 1 && mine.1.abs_diff(x) <= 1;
        picture[y][x] = mines.iter().filter(near).count().to_string();
        if mines.contains(&(y, x)) {
            for mine in mines
                .iter()
                .filter(|&&mine| shows_every_mine || mine == (y, x))
            {
                picture[mine.0][mine.1] = "*".into();
            }
        }
    }
    picture.iter().map(|row| row.concat() + "\n").collect()
}

#[test]
fn gives_the_published_answers() {
    let board = "8/...**..*/......*./....*.../......../......../.....*../...**.*./.....*../";
    for (input, answer) in [
        (
            board.to_owned()
                + "xxx...../xxxx..../xxxx..../xxxxx.../xxxxx.../xxxxx.../xxx...../xxxxx...",
            "001...../0013..../0001..../00011.../00001.../00123.../001...../00123.../",
        ),
        (
            board.to_owned() + &"xxxx..../....xxxx/".repeat(4),
            "001**..*/....33*2/0001*.../....1100/0000..../....3*21/001**.*./....3*21/",
        ),
        ("2/*./.*/../.x".into(), "*./.*/"),
        ("2/**/**/x./..".into(), "**/**/"),
    ] {
        assert_eq!(solve(&input.replace('/', "\n")), answer.replace('/', "\n"));
    }
}

#[test]
fn showing_only_the_opened_mine_shrinks_to_two_mines_and_one_move() {
    for seed in 0..40 {
        let fails = |input: &str| play(input, false) != solve(input);
        let (input, _) = smallest_failure(Boj4396, seed, 1 + seed % 10, fails);
        assert!(input.starts_with("2\n"), "{input}");
        let count = |mark| input.matches(mark).count();
        assert_eq!((count('*'), count('x')), (2, 1), "{input}");
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn agrees_with_playing_each_move(seed: u64, size in 1..=10) {
        let input = generate(Boj4396, &format!("{seed} {size}")).unwrap();
        prop_assert_eq!(solve(&input), play(&input, true));
    }
}
