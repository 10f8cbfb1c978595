//! How late a submission is, what that costs, and how to read that from Moodle's status in any site language.

use super::names::{is_number, list_contains};
use crate::model::pluralize;
use crate::report::number;
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// Whether a submission is late, and by how much.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lateness {
    #[default]
    OnTime,
    /// Late by this many days. Part of a day counts as a whole day.
    Days(u32),
    /// Late, but the platform does not say by how much.
    Late,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LatePenalty {
    percent: f64,
    pub is_per_day: bool,
}

impl FromStr for LatePenalty {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.replace(' ', "");
        let once = text.strip_suffix("/day").unwrap_or(&text);
        let percent = once.strip_suffix('%').and_then(|n| n.parse().ok());
        match percent.filter(|percent| (0.0..=100.0).contains(percent)) {
            Some(percent) => Ok(Self {
                percent,
                is_per_day: once != text,
            }),
            None => Err("write a share from 0% to 100%, as in 10% or 10%/day".into()),
        }
    }
}

impl LatePenalty {
    /// Returns what is left of `score`, rounded to remove floating-point error.
    pub fn deducted_from(self, score: f64, lateness: Lateness) -> f64 {
        let percent = self.on(lateness).map_or(0.0, |(percent, _)| percent);
        (score * (100.0 - percent) * 1e7).round() / 1e9
    }

    /// Returns the percentage that is deducted, and the reason in words.
    pub fn on(self, lateness: Lateness) -> Option<(f64, String)> {
        let (days, delay) = match lateness {
            Lateness::OnTime => return None,
            Lateness::Days(days) => (days, format!("Late by {}", pluralize(days as usize, "day"))),
            Lateness::Late if self.is_per_day => (1, "Late, counted as 1 day".into()),
            Lateness::Late => (1, "Late".into()),
        };
        Some(match self.is_per_day {
            true => (
                (self.percent * f64::from(days)).min(100.0),
                format!("{delay}, at {}% a day", number(self.percent)),
            ),
            false => (self.percent, delay),
        })
    }
}

impl fmt::Display for LatePenalty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}%{}",
            self.percent,
            if self.is_per_day { "/day" } else { "" }
        )
    }
}

// The units of Moodle's `format_time`, in lower case.
const YEARS: &str =
    "year years jahr jahre jahren an ans année années año años ano anos anno anni jaar 년 年";
const DAYS: &str = "day days tag tage tagen jour jours día días dia dias dies giorno giorni dag dagen \
    dagar dager dage dzień dni den dny dní päivä päivää nap gün hari ngày день дня дней дн дні днів 일 日 天";
const UNDER_A_DAY: &str = "hour hours min mins minute minutes sec secs second seconds stunde stunden \
    minuten sekunde sekunden heure heures s hora horas hores minuto minutos segundo segundos ora ore \
    minuti secondi uur uren timme timmar timer godz godzin godziny saat jam giờ phút час часа часов ч \
    мин сек 시간 분 초 時間 分 秒 小时 小時 分钟 分鐘";

impl Lateness {
    pub fn of_days(days: u32) -> Self {
        if days == 0 {
            Self::OnTime
        } else {
            Self::Days(days)
        }
    }

    /// Parses a Moodle status such as `Submitted for grading - 2 days 3 hours late - Graded`.
    /// Hyphens separate its items. In the status of submitted work, only two items contain numbers:
    /// the delay, and the date of a deadline extension.
    pub fn from_status(status: &str) -> Self {
        // A spreadsheet program may have replaced the hyphen with a dash.
        let status = status.replace(['–', '—'], "-");
        let mut items = status.split(" - ").skip(1);
        items.find_map(delay).unwrap_or_default()
    }
}

/// Parses one hyphen-separated item of a status, such as `2 days 3 hours late`. Returns `None` if
/// the item is not a delay.
fn delay(item: &str) -> Option<Lateness> {
    let item = item.to_lowercase();
    let numbers = item.split(|c: char| !c.is_ascii_digit());
    let numbers: Vec<&str> = numbers.filter(|text| is_number(text)).collect();
    let is_date = numbers.len() > 2 || numbers.iter().any(|number| number.len() > 3);
    if is_date || item.contains("early") || item.contains("overdue") {
        return None;
    }
    let (first, count) = (numbers.first()?, numbers.first()?.parse::<u32>().ok()?);
    let after = item.split_once(first)?.1.trim_start();
    let unit = after.split(|c: char| !c.is_alphabetic()).next()?;
    // In Korean, Japanese and Chinese, the next word follows the time unit without a space.
    let is_one_of = |units: &str| {
        let joined = |known: &str| known.chars().all(|c| c > '\u{2e80}') && unit.starts_with(known);
        list_contains(units, unit) || units.split(' ').any(joined)
    };
    let smaller = numbers.get(1).and_then(|n| n.parse::<u32>().ok());
    Some(match () {
        () if is_one_of(UNDER_A_DAY) => Lateness::Days(1),
        () if is_one_of(DAYS) => Lateness::Days(count + u32::from(smaller.is_some())),
        () if is_one_of(YEARS) => Lateness::Days(count * 365 + smaller.unwrap_or(0)),
        () => Lateness::Late,
    })
}

#[cfg(test)]
mod tests {
    use super::Lateness::{self, *};

    #[test]
    fn a_status_gives_the_days_late_rounded_up() {
        for (status, expected) in [
            ("Submitted for grading", OnTime),
            ("Submitted for grading - Graded", OnTime),
            ("Submitted for grading - 2 days 3 hours late", Days(3)),
            ("Submitted for grading - 2 days late - Graded", Days(2)),
            ("Submitted for grading - 23 hours 59 mins late", Days(1)),
            ("Submitted for grading – 1 day 1 hour late", Days(2)),
            ("Submitted for grading - 5 secs late", Days(1)),
            ("Submitted for grading - 1 year 2 days late", Days(367)),
            ("No submission - Assignment is overdue by: 3 days", OnTime),
            (
                "Submitted - Extension granted until: Friday, 4 May 2029, 9:00 AM",
                OnTime,
            ),
            ("Zur Bewertung abgegeben - 1 Tag 4 Stunden später", Days(2)),
            ("제출 완료 - 2일 3시간 늦음", Days(3)),
            ("已提交 - 4 天之后", Days(4)),
            ("Imewasilishwa - siku 2 masaa 3", Late),
        ] {
            assert_eq!(Lateness::from_status(status), expected, "{status}");
        }
    }
}
