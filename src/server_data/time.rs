//! A moment in time. People read and type it in the time zone of the server's machine.

use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime, civil};
use serde::{Deserialize, Serialize};
use std::time::Duration;
use std::{fmt, str::FromStr};

/// Milliseconds since the Unix epoch.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Time(pub i64);

impl Time {
    pub fn now() -> Self {
        Self(Timestamp::now().as_millisecond())
    }

    pub fn plus(self, duration: Duration) -> Self {
        Self(self.0 + duration.as_millis() as i64)
    }

    pub fn minus(self, duration: Duration) -> Self {
        Self(self.0 - duration.as_millis() as i64)
    }

    /// Returns zero if `earlier` is in fact later.
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_millis((self.0 - earlier.0).max(0) as u64)
    }

    fn local(self) -> ZonedDateTime {
        Timestamp::from_millisecond(self.0)
            .unwrap_or_default()
            .to_zoned_datetime(TimeZone::system())
    }

    pub fn rfc_3339(self) -> String {
        self.local().strftime("%FT%T%.f%:z").to_string()
    }

    /// Returns the value for an HTML input of the type `datetime-local`.
    pub fn input_value(self) -> String {
        self.local().strftime("%FT%T").to_string()
    }

    pub fn zone_name() -> String {
        Self::now().local().strftime("%Z").to_string()
    }

    fn parse_in(text: &str, zone: &TimeZone) -> Result<Self, String> {
        let text = text.trim();
        if let Ok(exact) = text.parse::<Timestamp>() {
            return Ok(Self(exact.as_millisecond()));
        }
        // A date alone could mean the start or the end of that day.
        let local = text
            .parse::<civil::DateTime>()
            .ok()
            .filter(|_| text.contains(':'));
        let local = local.ok_or_else(|| format!("`{text}` is not a date with a time; write it as 2030-03-01T23:59, or as 2030-03-01T23:59:00+09:00"))?;
        let exact = zone.to_ambiguous_timestamp(local).unambiguous();
        let exact = exact.map_err(|_| format!("the clocks change at `{text}`, so it is not one moment; choose another time, or add the offset from UTC"))?;
        Ok(Self(exact.as_millisecond()))
    }
}

impl FromStr for Time {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::parse_in(text, &TimeZone::system())
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.local().strftime("%F %T %Z").fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_local_unless_it_has_an_offset_and_must_be_one_moment() {
        let berlin = TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").unwrap();
        let parse = |text| Time::parse_in(text, &berlin);
        for text in [
            "2030-01-01T01:00",
            " 2030-01-01 01:00:00 ",
            "2030-01-01T09:00:00+09:00",
            "2030-01-01T00:00:00Z",
        ] {
            assert_eq!(parse(text), Ok(Time(1_893_456_000_000)), "{text}");
        }
        for text in [
            "2030-01-01",
            "tomorrow",
            "2030-02-30T10:00",
            "2030-10-27T02:30",
            "2030-03-31T02:30",
        ] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
