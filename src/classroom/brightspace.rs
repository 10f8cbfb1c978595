//! Parses the names in a Brightspace download, which has one folder for each attempt.

use super::names::{is_number, words};

const SEPARATOR: &str = " - ";
const MONTHS: [&str; 12] = [
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
];

/// When an attempt was submitted. A later time compares as greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct AttemptTime {
    year: u32,
    month: usize,
    day: u32,
    minute_of_day: u32,
}

/// The fields of a file or folder name that Brightspace generated.
pub struct BrightspaceName<'a> {
    pub user: &'a str,
    pub student: &'a str,
    /// `None` if the date is not written in English.
    pub time: Option<AttemptTime>,
    /// The name that the student gave the file. It is empty for a folder.
    pub original: &'a str,
}

/// Parses `USER-ASSIGNMENT - Ann Lee - Mar 3, 2025 904 AM`, which ` - main.py` may follow.
pub fn parse(name: &str) -> Option<BrightspaceName<'_>> {
    let mut fields = name.splitn(4, SEPARATOR);
    let (user, assignment) = fields.next()?.split_once('-')?;
    let (student, date) = (fields.next()?, fields.next()?);
    let has_year = date.split([' ', ',', '.', '-']).any(is_year);
    (is_number(user) && is_number(assignment) && has_year).then(|| BrightspaceName {
        user,
        student,
        time: parse_time(date),
        original: fields.next().unwrap_or_default(),
    })
}

fn is_year(word: &str) -> bool {
    word.len() == 4 && word.starts_with("20") && is_number(word)
}

/// Parses `Mar 3, 2025 904 AM` or `3 March 2025 21:04`.
fn parse_time(date: &str) -> Option<AttemptTime> {
    let date = date.to_lowercase();
    let (numbers, names): (Vec<&str>, Vec<&str>) = (words(&date).into_iter())
        .map(|word| &date[word])
        .partition(|word| is_number(word));
    let [day, year, clock @ ..] = &numbers[..] else {
        return None;
    };
    let clock: u32 = clock.concat().parse().ok().filter(|&clock| clock < 2400)?;
    let hour = match names[..] {
        [_] => clock / 100,
        [_, "am"] => clock / 100 % 12,
        [_, "pm"] => clock / 100 % 12 + 12,
        _ => return None,
    };
    Some(AttemptTime {
        year: year.parse().ok().filter(|_| is_year(year))?,
        month: MONTHS.iter().position(|m| names[0].starts_with(m))?,
        day: day.parse().ok()?,
        minute_of_day: hour * 60 + clock % 100,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn attempts_are_ordered_by_their_dates_and_not_by_their_spelling() {
        let times = [
            "Dec 31, 2024 1159 PM",
            "Mar 3, 2025 1201 AM",
            "Mar 3, 2025 904 AM",
            "Mar 3, 2025 11_15 AM",
            "Mar 3, 2025 1230 PM",
            "3 March 2025 2025",
            "Mar 10, 2025 100 AM",
            "Apr 1, 2025 100 AM",
        ]
        .map(|date| parse_time(date).unwrap());
        assert!(times.is_sorted_by(|a, b| a < b), "{times:?}");
        assert_eq!(parse_time("3 mrt 2025 904"), None);
        assert!(parse("2024-0001 - Ann Lee - sum.py").is_none());
    }
}
