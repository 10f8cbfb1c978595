//! The settings that staff choose with flags or on the settings page.

use super::time::Time;
use crate::classroom::LatePenalty;
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};
use std::str::FromStr;
use std::time::Duration;

const MAX_TITLE_CHARACTERS: usize = 100;
const MAX_FREEZE: Duration = Duration::from_secs(366 * 24 * 3600);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ranking {
    #[default]
    None,
    Points,
    Icpc,
}

impl Ranking {
    pub const ALL: [Self; 3] = [Self::None, Self::Points, Self::Icpc];

    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Points => "points",
            Self::Icpc => "icpc",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ServerSettings {
    pub title: String,
    pub opens: Option<Time>,
    pub closes: Option<Time>,
    pub ranking: Ranking,
    /// How long before closing time the scoreboard stops showing other people's results.
    pub freeze: Option<Duration>,
    /// Whether staff have ended the freeze.
    pub is_unfrozen: bool,
    /// Whether the best attempt counts, and not the last, when there is no ranking.
    pub counts_best: bool,
    pub allows_late: bool,
    pub late_penalty: Option<LatePenalty>,
    /// The most attempts that one student has on one problem.
    pub max_attempts: Option<u32>,
    pub is_published: bool,
    /// Whether the marking pages show a made-up name in place of each student's own.
    pub hides_names: bool,
}

fn optional<T: FromStr<Err = String>>(text: &str) -> Result<Option<T>, String> {
    (!text.is_empty()).then(|| text.parse()).transpose()
}

impl ServerSettings {
    /// The names under which the flags and the settings page give the values.
    pub const NAMES: [&str; 12] = [
        "title",
        "opens",
        "closes",
        "ranking",
        "freeze",
        "unfrozen",
        "best",
        "late",
        "late-penalty",
        "max-attempts",
        "published",
        "hide-names",
    ];

    /// Changes the setting `name` to the value that a person has typed. An empty text switches it off.
    pub fn set(&mut self, name: &str, text: &str) -> Result<(), String> {
        let text = text.trim();
        let is_on = !text.is_empty();
        match name {
            "title" => self.title = text.chars().take(MAX_TITLE_CHARACTERS).collect(),
            "opens" => self.opens = optional(text)?,
            "closes" => self.closes = optional(text)?,
            "ranking" => {
                self.ranking = Ranking::ALL
                    .into_iter()
                    .find(|it| it.name() == text)
                    .ok_or("choose none, points or icpc")?
            }
            "freeze" if text.is_empty() || text == "0" => self.freeze = None,
            "freeze" => {
                let length = text
                    .parse::<SignedDuration>()
                    .ok()
                    .and_then(|length| Duration::try_from(length).ok());
                let length = length
                    .filter(|length| *length <= MAX_FREEZE)
                    .ok_or("write a duration, such as 1h or 30m")?;
                self.freeze = Some(length).filter(|length| !length.is_zero());
            }
            "unfrozen" => self.is_unfrozen = is_on,
            "best" => self.counts_best = is_on,
            "late" => self.allows_late = is_on,
            "late-penalty" => self.late_penalty = optional(text)?,
            "max-attempts" => {
                let count = || {
                    text.parse()
                        .ok()
                        .filter(|count| *count > 0)
                        .ok_or("write a whole number from 1, or nothing")
                };
                self.max_attempts = is_on.then(count).transpose()?;
            }
            "published" => self.is_published = is_on,
            "hide-names" => self.hides_names = is_on,
            _ => return Err("there is no such setting".into()),
        }
        Ok(())
    }

    /// Returns the text that `set` takes for the current value of the setting `name`.
    pub fn text(&self, name: &str) -> String {
        let switch = |is_on: bool| is_on.then(|| "on".to_owned());
        let text = match name {
            "title" => Some(self.title.clone()),
            "opens" => self.opens.map(Time::input_value),
            "closes" => self.closes.map(Time::input_value),
            "ranking" => Some(self.ranking.name().into()),
            "freeze" => self
                .freeze
                .and_then(|length| SignedDuration::try_from(length).ok())
                .map(|length| format!("{length:#}")),
            "unfrozen" => switch(self.is_unfrozen),
            "best" => switch(self.counts_best),
            "late" => switch(self.allows_late),
            "late-penalty" => self.late_penalty.map(|penalty| penalty.to_string()),
            "max-attempts" => self.max_attempts.map(|count| count.to_string()),
            "published" => switch(self.is_published),
            "hide-names" => switch(self.hides_names),
            _ => None,
        };
        text.unwrap_or_default()
    }

    /// Fails if the settings do not fit together.
    pub fn check(&self) -> Result<(), String> {
        Err(match self {
            Self {
                opens: Some(opens),
                closes: Some(closes),
                ..
            } if closes <= opens => "the closing time must come after the opening time",
            Self {
                ranking: Ranking::Icpc,
                opens: None,
                ..
            } => "the icpc ranking counts minutes from the opening time, so it needs `opens`",
            Self {
                freeze: Some(_),
                closes: None,
                ..
            } => "the freeze is counted back from the closing time, so it needs `closes`",
            _ => return Ok(()),
        }
        .into())
    }

    /// Returns the moment from which students do not see other people's results on the scoreboard.
    pub fn freezes_at(&self) -> Option<Time> {
        Some(self.closes?.minus(self.freeze?)).filter(|_| !self.is_unfrozen)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_settings_page_reads_back_what_it_shows() {
        let (mut typed, mut read_back) = (ServerSettings::default(), ServerSettings::default());
        let values = [
            "자료구조",
            "2030-01-01 09:00",
            "2030-01-01T14:00:30",
            "icpc",
            "90min",
            "on",
            "on",
            "on",
            "2.5%/day",
            "3",
            "on",
            "on",
        ];
        for (name, value) in ServerSettings::NAMES.into_iter().zip(values) {
            typed.set(name, value).unwrap();
            assert_ne!(typed, read_back, "{name}");
            read_back.set(name, &typed.text(name)).unwrap();
            assert_eq!(typed, read_back);
        }
        for (name, value) in [
            ("freeze", "60"),
            ("freeze", "-1h"),
            ("max-attempts", "0"),
            ("ranking", ""),
            ("late-penalty", "10"),
        ] {
            assert!(typed.set(name, value).is_err(), "{name} {value}");
        }
    }
}
