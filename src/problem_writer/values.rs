//! TOML values that are left out where they say nothing.

use toml::{Table, Value};

/// Without the keys that have no value.
pub fn table<'a>(pairs: impl IntoIterator<Item = (&'a str, Option<Value>)>) -> Table {
    let mut table = Table::new();
    for (key, value) in pairs {
        table.extend(value.map(|value| (key.to_owned(), value)));
    }
    table
}

pub fn section(table: Table) -> Option<Value> {
    (!table.is_empty()).then(|| table.into())
}

pub fn text(value: Option<&impl ToString>) -> Option<Value> {
    value.map(|value| value.to_string().into())
}

pub fn list<T: ToString>(words: impl IntoIterator<Item = T>) -> Option<Value> {
    let words: Vec<String> = words.into_iter().map(|word| word.to_string()).collect();
    (!words.is_empty()).then(|| words.into())
}

pub fn switch(is_on: bool) -> Option<Value> {
    is_on.then_some(true.into())
}
