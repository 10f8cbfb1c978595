//! Finds the lines of a transcript at which each line of the input may have been typed.

/// A line of the input that the transcript does not show after the lines before it.
#[derive(Debug, PartialEq)]
pub struct InputLineMissingFromTranscript {
    pub number: usize,
    pub text: Vec<u8>,
}

pub(super) struct TypedLines<'a> {
    /// The lines of the transcript, each with its line end.
    pub lines: Vec<&'a [u8]>,
    /// The lines of the input, without their line ends.
    typed: Vec<&'a [u8]>,
    /// For each input line that must be removed, the last line of the transcript at which it can be
    /// removed with room for the rest. Blank lines at the end of the input need not be removed,
    /// because editors add them.
    last_places: Vec<usize>,
}

/// Returns what comes before `typed` in `line`, if it ends that line. White space at the end of
/// either does not count.
fn before<'a>(line: &'a [u8], typed: &[u8]) -> Option<&'a [u8]> {
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    let trimmed = || line.trim_ascii_end().strip_suffix(typed.trim_ascii_end());
    line.strip_suffix(typed).or_else(trimmed)
}

impl<'a> TypedLines<'a> {
    pub fn new(
        transcript: &'a [u8],
        input: &'a [u8],
    ) -> Result<Self, InputLineMissingFromTranscript> {
        let split = |text: &'a [u8]| text.split_inclusive(|&byte| byte == b'\n');
        let lines = Vec::from_iter(split(transcript));
        let typed =
            Vec::from_iter(split(input).map(|line| line.strip_suffix(b"\n").unwrap_or(line)));
        let required = typed.iter().rposition(|line| !line.trim_ascii().is_empty());
        let required = &typed[..required.map_or(0, |last| last + 1)];
        let mut forward = lines.iter();
        for (number, &text) in (1..).zip(required) {
            if !forward.any(|line| before(line, text).is_some()) {
                let text = text.to_vec();
                return Err(InputLineMissingFromTranscript { number, text });
            }
        }
        let mut backward = lines.iter();
        let places = required.iter().rev();
        let places =
            places.filter_map(|text| backward.rposition(|line| before(line, text).is_some()));
        let mut last_places = Vec::from_iter(places);
        last_places.reverse();
        Ok(Self {
            lines,
            typed,
            last_places,
        })
    }

    /// Returns what is left of a line of the transcript without input line `index`, if it ends there.
    pub fn prompt(&self, line: usize, index: usize) -> Option<&'a [u8]> {
        before(self.lines[line], self.typed.get(index)?)
    }

    pub fn is_blank(&self, index: usize) -> bool {
        self.typed[index].trim_ascii().is_empty()
    }

    pub fn is_required(&self, index: usize) -> bool {
        index < self.last_places.len()
    }

    /// Returns whether input line `index` can still be removed after this line of the transcript.
    pub fn can_wait(&self, line: usize, index: usize) -> bool {
        self.last_places.get(index).is_none_or(|&last| line < last)
    }
}
