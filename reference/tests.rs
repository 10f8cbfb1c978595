//! Tests the behaviour that both problems share: pasted input is accepted, errors are clear,
//! generated inputs never change, and shrunk inputs are valid.

use std::io::{self, Read};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Builtin::{self, Boj4396, Swea1868};

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1868),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

pub fn generate(builtin: Builtin, args: &str) -> Result<String, String> {
    builtin.generate(
        &args
            .split_whitespace()
            .map(String::from)
            .collect::<Vec<_>>(),
    )
}

/// Generates larger and larger inputs until `fails` is true for one of them. Then repeatedly
/// replaces that input with the first smaller input that also fails. Returns the final input and
/// the number of candidates tried.
pub fn smallest_failure(
    builtin: Builtin,
    seed: usize,
    first_size: usize,
    fails: impl Fn(&str) -> bool,
) -> (String, usize) {
    let input = |run| {
        generate(
            builtin,
            &format!("{} {}", seed * 1000 + run, first_size + run / 10),
        )
    };
    let found = (0..300).flat_map(input).find(|input| fails(input));
    let mut smallest = found.expect("300 runs show the bug");
    let mut tried = 0;
    while let Some(smaller) = builtin
        .shrink(smallest.as_bytes())
        .inspect(|_| tried += 1)
        .map(|candidate| String::from_utf8(candidate).unwrap())
        .find(|candidate| fails(candidate))
    {
        smallest = smaller;
    }
    (smallest, tried)
}

/// A reader that returns a few bytes at a time, as a pipe may.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&mut self.0).take(self.1 as u64).read(buffer)
    }
}

fn any_builtin() -> impl Strategy<Value = Builtin> {
    prop::sample::select(Builtin::ALL.to_vec())
}

#[test]
fn a_builtin_is_found_by_its_name() {
    assert_eq!(Builtin::from_name("boj-4396"), Some(Boj4396));
    assert_eq!(Builtin::from_name("swea-1868"), Some(Swea1868));
    assert_eq!(Builtin::from_name("1868"), None);
}

#[test]
fn a_broken_input_names_the_line_and_the_cause() {
    #[rustfmt::skip]
    let table = [
        (Boj4396, "", "line 1: expected a board size from 1 to 10000, got the end of the input"),
        (Boj4396, "0\n", "line 1: expected a board size from 1 to 10000, got `0`"),
        (Boj4396, "2\n\n*.\n.\n", "line 4: expected a row of 2 (`*` or `.`), got a row of 1"),
        (Boj4396, "1\n*\nX\n", "line 3: expected a row of 1 (`x` or `.`), got `X` from column 1"),
        (Boj4396, "1\n*\n", "line 3: expected a row of 1 (`x` or `.`), got the end of the input"),
        (Boj4396, "1\n*\nx\n\x1b[2J", "line 4: expected the end of the input, got `\\u{1b}[2J`"),
        (Swea1868, "2\n1\n.", "line 4: expected a board size from 1 to 10000, got the end of the input"),
        (Swea1868, "1\n99999999999\n", "line 2: expected a board size from 1 to 10000, got `99999999999`"),
        (Swea1868, "1\n10000\n.\n", "line 3: expected a row of 10000 (`*` or `.`), got a row of 1"),
        (Swea1868, "1\n3\n...\n.\n.\n", "line 4: expected a row of 3 (`*` or `.`), got a row of 1"),
        (Swea1868, "1\n2\n..\n.별\n", "line 4: expected a row of 2 (`*` or `.`), got `별` from column 2"),
        (Swea1868, "1\n1\n.\n.\n", "line 4: expected the end of the input, got `.`"),
    ];
    for (builtin, input, message) in table {
        let error = builtin.solve(input.as_bytes()).unwrap_err();
        assert_eq!(error.to_string(), message);
    }
}

#[test]
fn a_huge_line_is_refused_early() {
    let mut dots = io::repeat(b'.').take(1 << 20);
    let message = Swea1868.solve(&mut dots).unwrap_err().to_string();
    assert!(message.starts_with("line 1: expected a line shorter than 65536 bytes"));
    assert!(dots.limit() > 0);
}

#[test]
fn the_validator_refuses_what_the_solver_forgives() {
    let square = |side: usize| format!("{}\n", ".".repeat(side)).repeat(side);
    for (builtin, input, line) in [
        (Boj4396, format!("11\n{0}{0}", square(11)), 1),
        (Boj4396, "01\n*\nx\n".into(), 1),
        (Boj4396, "\u{feff}1\n*\nx\n".into(), 1),
        (Boj4396, "1\n\n*\nx\n".into(), 2),
        (Boj4396, "1\n*\nx".into(), 3),
        (Swea1868, format!("101\n{}", "1\n.\n".repeat(101)), 1),
        (Swea1868, format!("1\n301\n{}", square(301)), 2),
        (Swea1868, "1\n1\n.\r\n".into(), 3),
        (Swea1868, "1\n1\n. \n".into(), 3),
        (Swea1868, "1\n1\n.\n\n".into(), 4),
    ] {
        assert!(builtin.solve(input.as_bytes()).is_ok(), "{input}");
        let error = builtin.validate(input.as_bytes()).unwrap_err();
        assert_eq!(error.line, line, "{error}");
        assert_eq!(builtin.shrink(input.as_bytes()).count(), 0);
    }
}

/// The generated inputs must not change, because saved seeds and the cases in this repository
/// depend on them.
#[test]
fn generated_inputs_never_change() {
    let fingerprint = |builtin| {
        let inputs = (1..=60).map(|run| generate(builtin, &format!("{run} {run}")).unwrap());
        let bytes = inputs.flat_map(String::into_bytes);
        bytes.fold(0u64, |sum, byte| {
            sum.wrapping_mul(131).wrapping_add(byte.into())
        })
    };
    assert_eq!(
        Builtin::ALL.map(fingerprint),
        [12522663102201468766, 8806478341257693057]
    );
}

#[test]
fn generator_arguments_choose_shapes_and_sizes() {
    let boards = generate(Swea1868, "1 2 full checkerboard@3").unwrap();
    assert_eq!(boards, "2\n2\n**\n**\n3\n*.*\n.*.\n*.*\n");
    let position = generate(Boj4396, "1 2 checkerboard full safe").unwrap();
    assert_eq!(position, "2\n*.\n.*\n.x\nx.\n");
    for builtin in Builtin::ALL {
        let huge = generate(builtin, "18446744073709551615 99999999999999999999999").unwrap();
        assert_eq!(huge, generate(builtin, "18446744073709551615 300").unwrap());
        builtin.validate(huge.as_bytes()).unwrap();
    }
}

#[test]
fn bad_generator_arguments_get_the_usage() {
    for (builtin, args, cause) in [
        (Boj4396, "1", "a seed and a size are needed"),
        (Boj4396, "-1 5", "`-1` is not a seed"),
        (Boj4396, "1 5 full full full", "only `safe` may follow"),
        (Swea1868, "1 0", "`0` is not a size"),
        (Swea1868, "1 5 101%", "`101%` is not a shape"),
        (Swea1868, "1 5 full@", "`` is not a size"),
        (
            Swea1868,
            &format!("1 5{}", " full".repeat(101)),
            "an input holds at most 100",
        ),
    ] {
        let message = generate(builtin, args).unwrap_err();
        assert!(message.starts_with(cause), "{message}");
        assert!(message.contains("SEED SIZE"), "{message}");
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn pasted_input_gives_the_clean_answer(
        builtin in any_builtin(),
        (seed, size) in (any::<u64>(), 1..70),
        bom in "\u{feff}?",
        line_end in "[ \t\u{a0}]{0,2}\r?\n(\u{a0}?\r?\n)?",
        final_newline: bool,
        bytes_per_read in 1..200usize,
    ) {
        let clean = generate(builtin, &format!("{seed} {size}")).unwrap();
        let lines = if final_newline { &clean } else { clean.trim_end() };
        let pasted = bom + &lines.replace('\n', &line_end);
        let answer = builtin.solve(Trickle(pasted.as_bytes(), bytes_per_read))?;
        prop_assert_eq!(answer, builtin.solve(clean.as_bytes())?);
    }

    #[test]
    fn one_foreign_byte_is_an_error_on_its_line(
        builtin in any_builtin(),
        (seed, size) in (any::<u64>(), 1..140),
        place: prop::sample::Index,
        foreign in prop::sample::select(b"\0,/oX\xaa\xae".as_slice()),
    ) {
        let mut input = generate(builtin, &format!("{seed} {size}")).unwrap().into_bytes();
        let place = place.index(input.len());
        input[place] = foreign;
        let line = 1 + memchr::memchr_iter(b'\n', &input[..place]).count();
        prop_assert_eq!(builtin.solve(&input[..]).unwrap_err().line, line);
        prop_assert_eq!(builtin.validate(&input).unwrap_err().line, line);
    }

    #[test]
    fn candidates_are_valid_and_strictly_smaller(
        builtin in any_builtin(),
        (seed, size) in (any::<u64>(), 1..7),
    ) {
        let weight = |input: &[u8]| (input.len(), memchr::memchr2_iter(b'*', b'x', input).count());
        let input = generate(builtin, &format!("{seed} {size}")).unwrap().into_bytes();
        builtin.validate(&input)?;
        for candidate in builtin.shrink(&input) {
            builtin.validate(&candidate)?;
            prop_assert!(weight(&candidate) < weight(&input));
        }
    }
}
