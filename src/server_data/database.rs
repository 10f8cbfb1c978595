//! Opens the SQLite database, and brings its schema up to date. The other files of this module add the
//! queries.

use super::error::{DataError, Result};
use super::time::Time;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{
    Connection, OptionalExtension, Params, Row, ToSql, Transaction, TransactionBehavior,
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::path::Path;
use std::time::Duration;

/// The database's `user_version` says how many of these it has had. A released one is never edited.
const MIGRATIONS: [&str; 1] = [include_str!("schema/1.sql")];

macro_rules! stored_as_integer {
    ($($name:ident)*) => {$(
        impl ToSql for $name {
            fn to_sql(&self, target: Assign) -> rusqlite::Result<()> {
                self.0.to_sql(target)
            }
        }

        impl FromSql for $name {
            fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
                value.as_i64().map(Self)
            }
        }
    )*};
}

macro_rules! row_ids {
    ($($name:ident)*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub i64);
        stored_as_integer!($name);

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }

        impl std::str::FromStr for $name {
            type Err = std::num::ParseIntError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                text.parse().map(Self)
            }
        }
    )*};
}

stored_as_integer!(Time);
row_ids!(AccountId ProblemId SubmissionId QuestionId DecisionId);

/// Stores a value as JSON text.
pub(super) struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, target: Assign) -> rusqlite::Result<()> {
        let text = serde_json::to_string(&self.0);
        text.map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?
            .to_sql(target)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?)
            .map(Self)
            .map_err(|error| FromSqlError::Other(error.into()))
    }
}

/// Reads a column of JSON text.
pub(super) fn json<T: DeserializeOwned>(row: &Row, column: &str) -> rusqlite::Result<T> {
    Ok(row.get::<_, Json<T>>(column)?.0)
}

/// Reads a column of JSON text that may be NULL.
pub(super) fn optional_json<T: DeserializeOwned>(
    row: &Row,
    column: &str,
) -> rusqlite::Result<Option<T>> {
    Ok(row.get::<_, Option<Json<T>>>(column)?.map(|value| value.0))
}

pub struct Database(Connection);

impl Database {
    pub(super) fn open(path: &Path) -> Result<Self> {
        let connection = Connection::open(path)?;
        connection.busy_timeout(Duration::from_secs(10))?;
        connection.set_prepared_statement_cache_capacity(64);
        let database = Self(connection);
        let version = database.version()?;
        if version > MIGRATIONS.len() {
            let what = format!(
                "{} was written by a newer minejudge; install that version",
                path.display()
            );
            return Err(DataError::Usage(what));
        }
        // With these settings, a commit returns only once it is on the disk.
        database.0.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON")?;
        for (done, migration) in MIGRATIONS.iter().enumerate().skip(version) {
            let statements = format!("{migration}; PRAGMA user_version = {}", done + 1);
            database.transaction(|| Ok(database.0.execute_batch(&statements)?))?;
        }
        Ok(database)
    }

    fn version(&self) -> Result<usize> {
        Ok(self
            .0
            .pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))?
            as usize)
    }

    /// Makes all the changes of `work`, or none of them if it fails.
    pub fn transaction<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        if !self.0.is_autocommit() {
            return work();
        }
        let transaction = Transaction::new_unchecked(&self.0, TransactionBehavior::Immediate)?;
        let value = work()?;
        transaction.commit()?;
        Ok(value)
    }

    /// Returns the number of changed rows.
    pub(super) fn execute(&self, sql: &str, values: impl Params) -> Result<usize> {
        Ok(self.0.prepare_cached(sql)?.execute(values)?)
    }

    /// Returns the ID of the new row.
    pub(super) fn insert(&self, sql: &str, values: impl Params) -> Result<i64> {
        Ok(self.0.prepare_cached(sql)?.insert(values)?)
    }

    pub(super) fn rows<T>(
        &self,
        sql: &str,
        values: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self
            .0
            .prepare_cached(sql)?
            .query_map(values, read)?
            .collect::<Result<_, _>>()?)
    }

    pub(super) fn row<T>(
        &self,
        sql: &str,
        values: impl Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        Ok(self
            .0
            .prepare_cached(sql)?
            .query_row(values, read)
            .optional()?)
    }

    /// Returns the one number that a query gives, or 0 for NULL.
    pub(super) fn count(&self, sql: &str, values: impl Params) -> Result<u64> {
        Ok(self
            .row(sql, values, |row| row.get::<_, Option<i64>>(0))?
            .flatten()
            .unwrap_or(0) as u64)
    }

    pub fn setting<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T> {
        let value = self.row("SELECT json FROM settings WHERE name = ?", [name], |row| {
            json(row, "json")
        })?;
        Ok(value.unwrap_or_default())
    }

    pub fn set_setting(&self, name: &str, value: &impl Serialize) -> Result<()> {
        self.execute(
            "INSERT OR REPLACE INTO settings VALUES (?, ?)",
            (name, Json(value)),
        )
        .map(drop)
    }
}
