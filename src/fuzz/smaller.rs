//! Smaller versions of an input of unknown structure, boldest first. The validator sorts them out.

use std::ops::Range;
use std::sync::Arc;

/// Counts are looked for among this many numbers before the part that is removed, and the first line.
const NEARBY_NUMBERS: usize = 4;

type Lines = Vec<Vec<String>>;
/// A line and a token in it.
type Place = (usize, usize);

fn render(lines: &Lines) -> Vec<u8> {
    lines
        .iter()
        .flat_map(|tokens| (tokens.join(" ") + "\n").into_bytes())
        .collect()
}

/// Halves, then quarters and so on; the smallest pieces at every offset.
pub fn pieces(length: usize) -> impl Iterator<Item = Range<usize>> + Send {
    let large =
        std::iter::successors(Some(length), |size| Some(size / 2)).take_while(|&size| size > 3);
    large.chain([3, 2, 1]).flat_map(move |size| {
        let step = if size > 3 { size } else { 1 };
        (0..(length + 1).saturating_sub(size))
            .step_by(step)
            .map(move |start| start..start + size)
    })
}

/// The numbers before `end` that might count what is there, the likeliest first.
fn counts_before(lines: &Lines, end: Place) -> Vec<(Place, usize)> {
    let numbers = |line: usize| {
        let tokens = lines[line].iter().enumerate().take(if line == end.0 {
            end.1.min(1)
        } else {
            NEARBY_NUMBERS
        });
        tokens.filter_map(move |(index, token)| Some(((line, index), token.parse().ok()?)))
    };
    let nearby = (1..=end.0).rev().flat_map(numbers).take(NEARBY_NUMBERS);
    numbers(0).chain(nearby).collect()
}

/// `smaller` as it is, and with each count lowered that could go with what was removed.
fn with_counts(smaller: Lines, counts: Vec<(Place, usize)>, amounts: Vec<usize>) -> Vec<Lines> {
    let mut all = Vec::new();
    for amount in amounts {
        for &((line, index), count) in counts.iter().filter(|&&(_, count)| count >= amount) {
            let mut lowered = smaller.clone();
            lowered[line][index] = (count - amount).to_string();
            all.push(lowered);
        }
    }
    all.push(smaller);
    all
}

fn without_lines(lines: &Lines, range: Range<usize>) -> Vec<Lines> {
    let mut smaller = lines.clone();
    smaller.drain(range.clone());
    // Several lines may be one item, as a test with its own header is.
    let amounts = if range.len() > 1 {
        vec![range.len(), 1]
    } else {
        vec![1]
    };
    with_counts(smaller, counts_before(lines, (range.start, 0)), amounts)
}

fn without_tokens(lines: &Lines, line: usize, range: Range<usize>) -> Vec<Lines> {
    let length = lines[line].len();
    let mut counts = counts_before(lines, (line, range.start));
    counts.retain(|&(_, count)| count == length || count + 1 == length);
    // Lists of one length, such as weights and values, shrink together.
    let alike = lines[line..]
        .iter()
        .take_while(|tokens| tokens.len() == length)
        .count();
    let heights = if alike > 1 { vec![alike, 1] } else { vec![1] };
    let variants = heights.into_iter().flat_map(|height| {
        let mut smaller = lines.clone();
        smaller[line..line + height]
            .iter_mut()
            .for_each(|tokens| drop(tokens.drain(range.clone())));
        with_counts(smaller, counts.clone(), vec![range.len()])
    });
    variants.collect()
}

fn simpler_tokens(token: &str) -> Vec<String> {
    if let Ok(number) = token.parse::<i128>() {
        let steps = std::iter::successors(Some(number / 2), |step| Some(step / 2))
            .take_while(|&step| step != 0);
        let nearer = [0, 1, -1]
            .into_iter()
            .chain(steps.map(|step| number - step));
        return nearer
            .filter(|n| n.unsigned_abs() < number.unsigned_abs())
            .map(|n| n.to_string())
            .collect();
    }
    let whole_part = token
        .split_once('.')
        .filter(|_| token.parse::<f64>().is_ok());
    let middle = token.floor_char_boundary(token.len() / 2);
    let parts = whole_part
        .map(|(whole, _)| whole)
        .into_iter()
        .chain([&token[..middle], &token[middle..]]);
    parts
        .filter(|part| !part.is_empty() && part.len() < token.len())
        .map(str::to_owned)
        .collect()
}

fn lines_of(input: &[u8]) -> Arc<Lines> {
    let lines = str::from_utf8(input).unwrap_or_default().lines();
    Arc::new(
        lines
            .map(|line| line.split_whitespace().map(Into::into).collect())
            .collect(),
    )
}

fn lengths(lines: &Lines) -> impl Iterator<Item = (usize, usize)> + Send + use<> {
    Vec::from_iter(lines.iter().map(Vec::len))
        .into_iter()
        .enumerate()
}

/// Those with fewer lines or tokens.
pub fn shorter(input: &[u8]) -> impl Iterator<Item = Vec<u8>> + Send + use<> {
    let for_lines = lines_of(input);
    let for_tokens = for_lines.clone();
    let runs = lengths(&for_lines)
        .flat_map(|(line, length)| pieces(length).map(move |range| (line, range)));
    let fewer_lines =
        pieces(for_lines.len()).flat_map(move |range| without_lines(&for_lines, range));
    let fewer_tokens = runs.flat_map(move |(line, range)| without_tokens(&for_tokens, line, range));
    fewer_lines.chain(fewer_tokens).map(|lines| render(&lines))
}

pub fn candidates(input: &[u8]) -> impl Iterator<Item = Vec<u8>> + Send + use<> {
    let lines = lines_of(input);
    let places =
        lengths(&lines).flat_map(|(line, length)| (0..length).map(move |index| (line, index)));
    let simpler = places.flat_map(move |(line, index)| {
        let lines = lines.clone();
        simpler_tokens(&lines[line][index])
            .into_iter()
            .map(move |token| {
                let mut changed = Lines::clone(&lines);
                changed[line][index] = token;
                render(&changed)
            })
    });
    shorter(input).chain(simpler)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shrunk(input: &str, still_fails: impl Fn(&[Vec<i64>]) -> bool) -> String {
        let numbers = |line: &str| {
            line.split_whitespace()
                .map(|token| token.parse().unwrap())
                .collect()
        };
        let fails = |text: &String| still_fails(&text.lines().map(numbers).collect::<Vec<_>>());
        let mut best = input.to_owned();
        while let Some(next) = candidates(best.as_bytes())
            .map(|c| String::from_utf8(c).unwrap())
            .find(fails)
        {
            best = next;
        }
        best
    }

    #[test]
    fn parallel_lists_shrink_with_their_count() {
        let fails = |lines: &[Vec<i64>]| matches!(lines, [n, a, b] if *n == [a.len() as i64] && a.len() == b.len() && b.iter().any(|&x| x >= 37));
        assert_eq!(shrunk("5\n9 8 7 6 5\n1 2 900 4 5\n", fails), "1\n0\n37\n");
    }

    #[test]
    fn whole_tests_go_with_their_count() {
        let is_valid = |lines: &[Vec<i64>]| {
            lines.len() % 2 == 1
                && lines[0] == [lines.len() as i64 / 2]
                && lines[1..]
                    .chunks(2)
                    .all(|test| test[0] == [test[1].len() as i64])
        };
        let fails = |lines: &[Vec<i64>]| is_valid(lines) && lines.iter().flatten().any(|&x| x < 0);
        assert_eq!(shrunk("3\n2\n5 6\n3\n1 -80 3\n1\n4\n", fails), "1\n1\n-1\n");
    }
}
