//! Accounts, and the sessions of those who have signed in.

use super::database::{AccountId, Database};
use super::error::{DataError, Result};
use super::secret::SignInSecret;
use super::time::Time;
use crate::classroom::RosterRow;
use crate::model::printable;
use rusqlite::Row;
use std::collections::{HashMap, HashSet};
use std::time::Duration;

pub const SESSION_LIFETIME: Duration = Duration::from_secs(12 * 3600);
/// Signing in once more ends the account's oldest session.
const MAX_SESSIONS: u32 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccountRole {
    Student,
    Staff,
}

impl AccountRole {
    pub fn name(self) -> &'static str {
        match self {
            Self::Student => "student",
            Self::Staff => "staff",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Account {
    pub id: AccountId,
    pub role: AccountRole,
    pub name: String,
    pub student_id: Option<String>,
    /// The ID, login or name by which the account is found on the roster.
    pub roster_key: String,
    pub is_disabled: bool,
    pub answers_read_at: Time,
}

/// An account with its new code, which cannot be read from the database later.
pub struct IssuedCode {
    pub account: Account,
    pub code: SignInSecret,
}

impl Account {
    pub fn is_staff(&self) -> bool {
        self.role == AccountRole::Staff
    }

    /// Returns the name with the ID, which tells two people of the same name apart.
    pub fn label(&self) -> String {
        match self.student_id.as_ref().filter(|id| **id != self.name) {
            Some(id) => format!("{} ({id})", self.name),
            None => self.name.clone(),
        }
    }

    fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            role: if row.get_ref("role")?.as_str()? == AccountRole::Staff.name() {
                AccountRole::Staff
            } else {
                AccountRole::Student
            },
            name: row.get("name")?,
            student_id: row.get("student_id")?,
            roster_key: row.get("roster_key")?,
            is_disabled: row.get("is_disabled")?,
            answers_read_at: row.get("answers_read_at")?,
        })
    }
}

fn roster_key(row: &RosterRow) -> &str {
    row.ids
        .first()
        .or(row.logins.first())
        .map_or(row.label(), String::as_str)
}

/// Returns each roster row's account, if it has one. They are matched by an ID or a login. A name is
/// enough only if nobody else has it, and either the account or the row has no ID.
pub fn match_roster<'a>(rows: &[RosterRow], accounts: &'a [Account]) -> Vec<Option<&'a Account>> {
    let students = || accounts.iter().filter(|account| !account.is_staff());
    let by_key =
        HashMap::<_, _>::from_iter(students().map(|account| (&*account.roster_key, account)));
    let mut by_name = HashMap::<&str, (Vec<&Account>, usize)>::new();
    students().for_each(|account| by_name.entry(&account.name).or_default().0.push(account));
    rows.iter()
        .for_each(|row| by_name.entry(row.label()).or_default().1 += 1);
    let mut taken = HashSet::new();
    let by_id = |row: &RosterRow| {
        let mut keys = row
            .ids
            .iter()
            .chain(&row.logins)
            .map(String::as_str)
            .chain([roster_key(row)]);
        keys.find_map(|key| {
            by_key
                .get(key)
                .copied()
                .filter(|account| taken.insert(account.id))
        })
    };
    let mut found = Vec::from_iter(rows.iter().map(by_id));
    for (row, found) in rows
        .iter()
        .zip(&mut found)
        .filter(|(_, found)| found.is_none())
    {
        if let (accounts, 1) = &by_name[row.label()]
            && let [account] = accounts[..]
            && (account.student_id.is_none() || row.ids.is_empty())
            && taken.insert(account.id)
        {
            *found = Some(account);
        }
    }
    found
}

impl Database {
    pub fn accounts(&self) -> Result<Vec<Account>> {
        self.rows("SELECT * FROM accounts ORDER BY id", [], Account::read)
    }

    pub fn account(&self, id: AccountId) -> Result<Option<Account>> {
        self.row("SELECT * FROM accounts WHERE id = ?", [id], Account::read)
    }

    pub fn add_account(
        &self,
        role: AccountRole,
        name: &str,
        student_id: Option<&str>,
    ) -> Result<IssuedCode> {
        self.add_account_with_key(role, name, student_id, student_id.unwrap_or(name))
    }

    fn add_account_with_key(
        &self,
        role: AccountRole,
        name: &str,
        student_id: Option<&str>,
        key: &str,
    ) -> Result<IssuedCode> {
        let code = SignInSecret::new()?;
        let sql = "INSERT INTO accounts (role, name, student_id, roster_key, code_hash) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
        self.execute(
            sql,
            (
                role.name(),
                printable(name),
                student_id.map(printable),
                key,
                code.hash(),
            ),
        )?;
        let taken = || {
            DataError::Usage(format!(
                "`{}` already has an account; give each person an ID of their own",
                printable(key)
            ))
        };
        let account = self.account_with_code(&code)?.ok_or_else(taken)?;
        Ok(IssuedCode { account, code })
    }

    /// Creates an account for each row that has none, and corrects the names and IDs of the others.
    pub fn add_roster(&self, rows: &[RosterRow]) -> Result<Vec<IssuedCode>> {
        let (accounts, mut codes) = (self.accounts()?, Vec::new());
        for (row, account) in rows.iter().zip(match_roster(rows, &accounts)) {
            let id = row.ids.first().map(String::as_str);
            match account {
                None => codes.push(self.add_account_with_key(
                    AccountRole::Student,
                    row.label(),
                    id,
                    roster_key(row),
                )?),
                Some(account) => {
                    let sql = "UPDATE accounts SET name = coalesce(?1, name), student_id = coalesce(student_id, ?2), \
                               roster_key = iif(student_id IS NULL, coalesce(?2, roster_key), roster_key) WHERE id = ?3";
                    self.execute(
                        sql,
                        (
                            row.names.first().map(printable),
                            id.map(printable),
                            account.id,
                        ),
                    )?;
                }
            }
        }
        Ok(codes)
    }

    /// Gives the account a new code, and ends its sessions.
    pub fn renew_code(&self, account: Account) -> Result<IssuedCode> {
        let code = SignInSecret::new()?;
        self.transaction(|| {
            self.execute(
                "UPDATE accounts SET code_hash = ? WHERE id = ?",
                (code.hash(), account.id),
            )?;
            self.execute("DELETE FROM sessions WHERE account = ?", [account.id])
        })?;
        Ok(IssuedCode { account, code })
    }

    pub fn set_disabled(&self, id: AccountId, is_disabled: bool) -> Result<()> {
        self.transaction(|| {
            self.execute(
                "UPDATE accounts SET is_disabled = ? WHERE id = ?",
                (is_disabled, id),
            )?;
            self.execute(
                "DELETE FROM sessions WHERE account = ? AND ?",
                (id, is_disabled),
            )
            .map(drop)
        })
    }

    pub fn account_with_code(&self, code: &SignInSecret) -> Result<Option<Account>> {
        self.row(
            "SELECT * FROM accounts WHERE code_hash = ? AND NOT is_disabled",
            [code.hash()],
            Account::read,
        )
    }

    pub fn account_with_session(&self, token: &SignInSecret, now: Time) -> Result<Option<Account>> {
        let sql = "SELECT accounts.* FROM sessions JOIN accounts ON accounts.id = account WHERE token_hash = ? AND expires > ? AND NOT is_disabled";
        self.row(sql, (token.hash(), now), Account::read)
    }

    /// Returns the token for the new session's cookie.
    pub fn start_session(&self, account: AccountId, now: Time) -> Result<SignInSecret> {
        let token = SignInSecret::new()?;
        self.transaction(|| {
            let sql = "DELETE FROM sessions WHERE rowid IN (SELECT rowid FROM sessions WHERE account = ? ORDER BY expires DESC LIMIT -1 OFFSET ?)";
            self.execute(sql, (account, MAX_SESSIONS - 1))?;
            self.execute("INSERT INTO sessions VALUES (?, ?, ?)", (token.hash(), account, now.plus(SESSION_LIFETIME)))
        })?;
        Ok(token)
    }

    pub fn end_session(&self, token: &SignInSecret) -> Result<()> {
        self.execute("DELETE FROM sessions WHERE token_hash = ?", [token.hash()])
            .map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn roster(people: &[(&str, &str)]) -> Vec<RosterRow> {
        let row = |&(name, id): &(&str, &str)| RosterRow {
            names: vec![name.into()],
            ids: id.split_whitespace().map(Into::into).collect(),
            ..RosterRow::default()
        };
        people.iter().map(row).collect()
    }

    #[test]
    fn a_later_roster_adds_only_the_new_people() {
        let database = Database::open(":memory:".as_ref()).unwrap();
        let added = |people| {
            Vec::from_iter(
                database
                    .add_roster(&roster(people))
                    .unwrap()
                    .iter()
                    .map(|it| it.account.label()),
            )
        };
        assert_eq!(added(&[("Kim", "1"), ("Lee", "")]), ["Kim (1)", "Lee"]);
        assert_eq!(
            added(&[("Kim", "2"), ("Kim Minji", "1"), ("Lee", "3")]),
            ["Kim (2)"]
        );
        assert_eq!(added(&[("Lee Jun", "3"), ("Kim Minji", "")]), [""; 0]);
        assert_eq!(
            Vec::from_iter(database.accounts().unwrap().iter().map(Account::label)),
            ["Kim Minji (1)", "Lee Jun (3)", "Kim (2)"]
        );
    }

    #[test]
    fn a_session_expires() {
        let database = Database::open(":memory:".as_ref()).unwrap();
        let account = database
            .add_account(AccountRole::Student, "Kim", None)
            .unwrap()
            .account;
        let token = database.start_session(account.id, Time(0)).unwrap();
        let is_valid = |now| {
            database
                .account_with_session(&token, now)
                .unwrap()
                .is_some()
        };
        assert!(is_valid(Time(1)) && !is_valid(Time(0).plus(SESSION_LIFETIME)));
    }
}
