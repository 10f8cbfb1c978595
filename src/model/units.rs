//! Times and sizes, parsed as online judges write them. A bare number means seconds or MiB, and MB
//! means MiB.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::{fmt, marker::PhantomData, str::FromStr, time::Duration};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Seconds(pub Duration);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bytes(pub u64);

impl Bytes {
    pub const fn kib(count: u64) -> Self {
        Self(count << 10)
    }

    pub const fn mib(count: u64) -> Self {
        Self(count << 20)
    }
}

impl std::ops::Add for Bytes {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

fn number_and_unit(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let unit_start = text.find(char::is_alphabetic).unwrap_or(text.len());
    let (number, unit) = text.split_at(unit_start);
    Some((number.trim().parse().ok()?, unit.to_lowercase()))
}

impl FromStr for Seconds {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let unreadable = || format!("`{text}` is not a time; write it as 2s, 1.5s or 500ms");
        let (number, unit) = number_and_unit(text).ok_or_else(unreadable)?;
        let seconds = match unit.as_str() {
            "ms" => number / 1000.0,
            "" | "s" | "sec" | "secs" | "second" | "seconds" | "초" => number,
            "m" | "min" => number * 60.0,
            _ => return Err(unreadable()),
        };
        if !(0.001..=3600.0).contains(&seconds) {
            return Err(format!(
                "a time limit lies between 1ms and 3600s, and `{text}` does not"
            ));
        }
        Ok(Self(Duration::from_secs_f64(seconds)))
    }
}

impl FromStr for Bytes {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let unreadable = || format!("`{text}` is not a size; write it as 256MiB, 1GiB or 512KiB");
        let (number, unit) = number_and_unit(text).ok_or_else(unreadable)?;
        let shift = match unit.as_str() {
            "b" => 0,
            "k" | "kb" | "kib" => 10,
            "" | "m" | "mb" | "mib" => 20,
            "g" | "gb" | "gib" => 30,
            _ => return Err(unreadable()),
        };
        let bytes = number * (1u64 << shift) as f64;
        if !(1.0..=(1u64 << 40) as f64).contains(&bytes) {
            return Err(format!(
                "a size limit lies between 1B and 1024GiB, and `{text}` does not \
                 (a bare number means MiB)"
            ));
        }
        Ok(Self(bytes as u64))
    }
}

impl fmt::Display for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let millis = self.0.as_secs_f64() * 1000.0;
        f.pad(&if millis < 10.0 {
            format!("{millis:.1} ms")
        } else if millis < 999.5 {
            format!("{millis:.0} ms")
        } else {
            format!("{} s", (millis / 10.0).round() / 100.0)
        })
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (shift, unit) = match self.0 {
            0..1024 => (0, "B"),
            1024..0x10_0000 => (10, "KiB"),
            _ => (20, "MiB"),
        };
        let count = self.0 as f64 / (1u64 << shift) as f64;
        f.pad(&format!("{} {unit}", (count * 10.0).round() / 10.0))
    }
}

impl Seconds {
    /// Returns the time without rounding, in a form that a flag accepts.
    pub fn exact(self) -> String {
        format!("{}s", self.0.as_secs_f64())
    }
}

impl Bytes {
    /// Returns the size without rounding, in a form that a flag accepts.
    pub fn exact(self) -> String {
        match self.0.trailing_zeros() {
            20.. => format!("{}MiB", self.0 >> 20),
            _ => format!("{}B", self.0),
        }
    }
}

impl Serialize for Seconds {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(&self.exact())
    }
}

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(&self.exact())
    }
}

/// Deserializes a quantity from a string such as `"2s"`, or from a number.
struct QuantityVisitor<T>(PhantomData<T>, &'static str);

impl<T: FromStr<Err = String>> de::Visitor<'_> for QuantityVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.1)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }
}

impl<'de> Deserialize<'de> for Seconds {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        source.deserialize_any(QuantityVisitor(PhantomData, "a time such as \"2s\""))
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        source.deserialize_any(QuantityVisitor(PhantomData, "a size such as \"256MiB\""))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_binary_and_bare_numbers_are_mib() {
        for text in ["256", "256MB", "256 MiB", "256m", "0.25GiB", "262144kb"] {
            assert_eq!(text.parse(), Ok(Bytes::mib(256)), "{text}");
        }
    }

    #[test]
    fn bare_times_are_seconds() {
        for text in ["1.5", "1.5s", "1500 ms", "1.5 초"] {
            assert_eq!(text.parse(), Ok(Seconds(Duration::from_millis(1500))));
        }
    }

    #[test]
    fn exact_forms_read_back_unchanged() {
        for time in ["1ms", "0.3", "1234.5ms", "3600"].map(|t| t.parse::<Seconds>().unwrap()) {
            assert_eq!(time.exact().parse(), Ok(time));
        }
        for size in ["1B", "1.5", "256", "1024GiB"].map(|t| t.parse::<Bytes>().unwrap()) {
            assert_eq!(size.exact().parse(), Ok(size));
        }
    }

    #[test]
    fn nonsense_is_refused() {
        for text in ["", "0", "-1", "nan", "inf", "1e400", "1,5", "2 parsecs"] {
            assert!(text.parse::<Seconds>().is_err(), "{text}");
            assert!(text.parse::<Bytes>().is_err(), "{text}");
        }
    }
}
