//! Lists smaller versions of an input whose structure is unknown, with the largest reductions
//! first. Many are invalid, so the caller must check them.

use std::ops::Range;
use std::sync::Arc;

/// When items are removed, the number that counts them must be lowered too. This many numbers on
/// the first line, and this many just before the removed items, are tried as that count.
const MAX_NEARBY_COUNTS: usize = 4;

type Lines = Vec<Vec<String>>;
/// The index of a line, and of a token in that line.
type TokenPosition = (usize, usize);

fn render(lines: &Lines) -> Vec<u8> {
    let text: String = lines.iter().map(|line| line.join(" ") + "\n").collect();
    text.into_bytes()
}

/// Returns ranges to remove from `length` items: all of them, then halves, quarters and so on.
/// Ranges of up to three items start at every offset.
pub fn removal_ranges(length: usize) -> impl Iterator<Item = Range<usize>> + Send {
    let large =
        std::iter::successors(Some(length), |size| Some(size / 2)).take_while(|&size| size > 3);
    large.chain([3, 2, 1]).flat_map(move |size| {
        let step = if size > 3 { size } else { 1 };
        let starts = (0..(length + 1).saturating_sub(size)).step_by(step);
        starts.map(move |start| start..start + size)
    })
}

/// Returns the numbers before position `end` that might be the count of the items at `end`. The
/// most likely number comes first.
fn counts_before(lines: &Lines, end: TokenPosition) -> Vec<(TokenPosition, usize)> {
    let numbers = |line: usize| {
        let limit = if line == end.0 {
            end.1.min(1)
        } else {
            MAX_NEARBY_COUNTS
        };
        let tokens = lines[line].iter().enumerate().take(limit);
        tokens.filter_map(move |(index, token)| Some(((line, index), token.parse().ok()?)))
    };
    let nearby = (1..=end.0).rev().flat_map(numbers).take(MAX_NEARBY_COUNTS);
    numbers(0).chain(nearby).collect()
}

/// Returns copies of `smaller` in which one of `counts` is lowered by one of `amounts`, with one
/// copy for each combination. The unchanged `smaller` comes last.
fn with_counts(
    smaller: Lines,
    counts: Vec<(TokenPosition, usize)>,
    amounts: &[usize],
) -> Vec<Lines> {
    let mut all = Vec::new();
    for &amount in amounts {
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
    // Each removed line may be one item, or all removed lines together may be a single item, such
    // as a test with its own header.
    let mut amounts = vec![range.len(), 1];
    amounts.dedup();
    with_counts(smaller, counts_before(lines, (range.start, 0)), &amounts)
}

fn without_tokens(lines: &Lines, line: usize, range: Range<usize>) -> Vec<Lines> {
    let length = lines[line].len();
    let mut counts = counts_before(lines, (line, range.start));
    counts.retain(|&(_, count)| count == length || count + 1 == length);
    // Consecutive lists of the same length, such as weights and values, are shortened together.
    let alike = lines[line..].iter().take_while(|l| l.len() == length);
    let alike = alike.count();
    let heights = if alike > 1 { vec![alike, 1] } else { vec![1] };
    let variants = heights.into_iter().flat_map(|height| {
        let mut smaller = lines.clone();
        for tokens in &mut smaller[line..line + height] {
            tokens.drain(range.clone());
        }
        with_counts(smaller, counts.clone(), &[range.len()])
    });
    variants.collect()
}

/// Returns values between zero and `number`: half of `number`, then three quarters of it, and so
/// on. The last value differs from `number` by 1.
pub fn toward_zero(number: i128) -> impl Iterator<Item = i128> {
    let steps = std::iter::successors(Some(number / 2), |step| Some(step / 2));
    let steps = steps.take_while(|&step| step != 0);
    steps.map(move |step| number - step)
}

/// If `token` is an integer, returns integers that are nearer to zero. Otherwise returns shorter
/// substrings of `token`.
fn simpler_tokens(token: &str) -> Vec<String> {
    if let Ok(number) = token.parse::<i128>() {
        let values = [0, 1, -1].into_iter().chain(toward_zero(number));
        let nearer = values.filter(|n| n.unsigned_abs() < number.unsigned_abs());
        return nearer.map(|n| n.to_string()).collect();
    }
    let (front, back) = token.split_at(token.floor_char_boundary(token.len() / 2));
    let mut parts = vec![front, back];
    if let (Some((whole, _)), Ok(_)) = (token.split_once('.'), token.parse::<f64>()) {
        parts.insert(0, whole);
    }
    parts.retain(|part| !part.is_empty() && part.len() < token.len());
    parts.into_iter().map(String::from).collect()
}

fn lines_of(input: &[u8]) -> Arc<Lines> {
    let lines = str::from_utf8(input).unwrap_or_default().lines();
    let tokens = |line: &str| line.split_whitespace().map(Into::into).collect();
    Arc::new(lines.map(tokens).collect())
}

/// Returns the index and length of each line, without borrowing `lines`.
fn lengths<T>(lines: &[Vec<T>]) -> impl Iterator<Item = (usize, usize)> + Send + use<T> {
    let lengths: Vec<usize> = lines.iter().map(Vec::len).collect();
    lengths.into_iter().enumerate()
}

/// Returns the position of every item of every line, without borrowing `lines`.
pub fn positions<T>(lines: &[Vec<T>]) -> impl Iterator<Item = TokenPosition> + Send + use<T> {
    lengths(lines).flat_map(|(line, length)| (0..length).map(move |index| (line, index)))
}

/// Returns versions of `input` with fewer lines or tokens.
pub fn shorter(input: &[u8]) -> impl Iterator<Item = Vec<u8>> + Send + use<> {
    let for_lines = lines_of(input);
    let for_tokens = for_lines.clone();
    let runs = lengths(&for_lines)
        .flat_map(|(line, length)| removal_ranges(length).map(move |range| (line, range)));
    let fewer_lines =
        removal_ranges(for_lines.len()).flat_map(move |range| without_lines(&for_lines, range));
    let fewer_tokens = runs.flat_map(move |(line, range)| without_tokens(&for_tokens, line, range));
    fewer_lines.chain(fewer_tokens).map(|lines| render(&lines))
}

/// Returns versions of `input` with fewer lines or tokens, and then those with one token
/// simplified.
pub fn candidates(input: &[u8]) -> impl Iterator<Item = Vec<u8>> + Send + use<> {
    let lines = lines_of(input);
    let simpler = positions(&lines).flat_map(move |(line, index)| {
        let (tokens, lines) = (simpler_tokens(&lines[line][index]), lines.clone());
        tokens.into_iter().map(move |token| {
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
    fn removing_a_test_lowers_the_count_of_tests() {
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
