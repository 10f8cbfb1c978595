//! Finds the members of a team that made one submission together.

use super::names::name_key;
use super::platform::LmsUserId;
use super::roster::RosterRow;
use super::submitter::Submitter;
use std::collections::{HashMap, HashSet};

/// The members of each team, keyed by `team_key`. A member is the index of a roster row and the
/// team's name as that row spells it.
#[derive(Default)]
pub struct TeamMemberIndex<'a>(HashMap<String, Vec<(usize, &'a str)>>);

/// Normalizes a team's name. A name without letters or digits is kept as it is.
fn team_key(name: &str) -> String {
    let key = name_key(name);
    if key.is_empty() { name.into() } else { key }
}

impl<'a> TeamMemberIndex<'a> {
    pub fn new<'w>(rows: &'a [RosterRow], submitters: impl Iterator<Item = &'w Submitter>) -> Self {
        // The heading of the team column may be in an unknown language. The column is therefore
        // found by its content: it is the column whose cells most often match the names of Moodle's
        // folders.
        let is_moodle = |submitter: &&Submitter| {
            matches!(submitter.platform_id, Some(LmsUserId::MoodleParticipant(_)))
        };
        let from_moodle = submitters.filter(is_moodle);
        let folders: HashSet<String> = from_moodle
            .map(|submitter| team_key(&submitter.name))
            .collect();
        let mut hits: HashMap<usize, usize> = HashMap::new();
        for row in rows.iter().filter(|_| !folders.is_empty()) {
            let own_names: Vec<String> = row.names.iter().map(|name| name_key(name)).collect();
            for (column, cell) in row.other_cells.iter().enumerate() {
                let cell = team_key(cell);
                if folders.contains(&cell) && !own_names.contains(&cell) {
                    *hits.entry(column).or_default() += 1;
                }
            }
        }
        let column = hits.keys().max_by_key(|&column| (hits[column], column));

        let mut teams: HashMap<String, Vec<_>> = HashMap::new();
        for (index, row) in rows.iter().enumerate() {
            let by_content = column.and_then(|&column| row.other_cells.get(column));
            let Some(cell) = by_content.or(row.team.as_ref()).filter(|c| !c.is_empty()) else {
                continue;
            };
            // Moodle's list of participants gives all of a student's groups in one cell.
            let names = match folders.contains(&team_key(cell)) {
                true => vec![cell.as_str()],
                false => cell.split(", ").collect(),
            };
            for name in names {
                teams.entry(team_key(name)).or_default().push((index, name));
            }
        }
        Self(teams)
    }

    /// Returns the roster rows of the team with this name, and whether those rows certainly form
    /// one team. They may belong to two teams, because names such as `A+` and `A-` have the same
    /// key.
    pub fn members(&self, name: &str) -> Option<(Vec<usize>, bool)> {
        let all = self.0.get(&team_key(name))?;
        let mut exact = all.clone();
        exact.retain(|&(_, spelling)| spelling == name);
        let members = if exact.is_empty() { all } else { &exact };
        let first = members[0].1;
        let is_one = members.iter().all(|m| m.1.eq_ignore_ascii_case(first));
        Some((members.iter().map(|&(row, _)| row).collect(), is_one))
    }
}
