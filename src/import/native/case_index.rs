//! Finds the cases that a `[[case]]` table may match, without trying every case.

use crate::import::walk;
use crate::problem::Case;
use std::collections::BTreeSet;
use std::path::Path;

/// The name and the input's path of each case, with the case's position, in sorted order.
pub struct CaseLookupTable(Vec<(String, usize)>);

/// Returns the path of a case's input, in the form that patterns are matched against.
pub fn input_name(case: &Case, root: &Path) -> String {
    let file = case.input().path();
    walk::name_of(file.strip_prefix(root).unwrap_or(file))
}

impl CaseLookupTable {
    pub fn new<'a>(cases: impl Iterator<Item = &'a Case>, root: &Path) -> Self {
        let keys = |(at, case): (usize, &Case)| {
            let aliases = case.test_aliases().into_iter().map(String::from);
            let names = aliases.chain([case.name.clone(), input_name(case, root)]);
            Vec::from_iter(names.map(|name| (name, at)))
        };
        let mut keys = Vec::from_iter(cases.enumerate().flat_map(keys));
        keys.sort();
        Self(keys)
    }

    /// Returns the positions of the cases whose name or path starts with the text that `pattern` has
    /// before its first wildcard. No other case can match.
    pub fn candidates(&self, pattern: &str) -> BTreeSet<usize> {
        let mut parts = pattern
            .trim_start_matches("./")
            .split(['*', '?', '[', '{', '\\']);
        let start = parts.next().unwrap_or_default().trim_end_matches('/');
        let first = self.0.partition_point(|(key, _)| key.as_str() < start);
        let found = self.0[first..]
            .iter()
            .take_while(|(key, _)| key.starts_with(start));
        found.map(|&(_, at)| at).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_cases_that_start_like_the_pattern_are_tried() {
        let case = |n| {
            Case::new(
                format!("{n:04}"),
                format!("p/in/{n:04}.txt").into(),
                "".into(),
            )
        };
        let cases = Vec::from_iter((0..2400).map(case));
        let index = CaseLookupTable::new(cases.iter(), "p".as_ref());
        for pattern in ["0007", "./0007/", "in/0007.txt", "0007*"] {
            assert_eq!(index.candidates(pattern), [7].into(), "{pattern}");
        }
        let counts = ["001?", "in", "*7", "x"].map(|pattern| index.candidates(pattern).len());
        assert_eq!(counts, [10, 2400, 2400, 0]);
    }
}
