//! Finds the members of a team that handed in as one.

use super::names::key;
use super::platform::PlatformId;
use super::roster::Row;
use super::submitter::Who;
use std::collections::{HashMap, HashSet};

/// By the key of a team's name: each member's row, with the name as that row spells it.
#[derive(Default)]
pub struct Teams<'a>(HashMap<String, Vec<(usize, &'a str)>>);

/// A team's name may have no letters.
fn team_key(name: &str) -> String {
    Some(key(name))
        .filter(|key| !key.is_empty())
        .unwrap_or_else(|| name.into())
}

impl<'a> Teams<'a> {
    pub fn new<'w>(rows: &'a [Row], submitters: impl Iterator<Item = &'w Who>) -> Self {
        // In a language that we do not know, the column of teams is the one that names the folders.
        let is_moodle =
            |who: &&Who| matches!(who.platform_id, Some(PlatformId::MoodleParticipant(_)));
        let folders: HashSet<String> = submitters
            .filter(is_moodle)
            .map(|who| team_key(&who.name))
            .collect();
        let mut hits: HashMap<usize, usize> = HashMap::new();
        for row in rows.iter().filter(|_| !folders.is_empty()) {
            let own_names: Vec<String> = row.names.iter().map(|name| key(name)).collect();
            for (column, cell) in row.other_cells.iter().enumerate() {
                let cell = team_key(cell);
                if folders.contains(&cell) && !own_names.contains(&cell) {
                    *hits.entry(column).or_default() += 1;
                }
            }
        }
        let column = hits
            .into_iter()
            .max_by_key(|&(column, count)| (count, column));

        let mut teams: HashMap<String, Vec<_>> = HashMap::new();
        for (index, row) in rows.iter().enumerate() {
            let by_content = column.and_then(|(column, _)| row.other_cells.get(column));
            let Some(cell) = by_content
                .or(row.team.as_ref())
                .filter(|cell| !cell.is_empty())
            else {
                continue;
            };
            // Moodle's list of participants gives all of a student's groups in one cell.
            let is_one = folders.contains(&team_key(cell)) || !cell.contains(", ");
            let names = if is_one {
                vec![cell.as_str()]
            } else {
                cell.split(", ").collect()
            };
            for name in names {
                teams.entry(team_key(name)).or_default().push((index, name));
            }
        }
        Self(teams)
    }

    /// The rows of the team so named, and whether they are surely one team: `A+` is not `A-`.
    pub fn members(&self, name: &str) -> Option<(Vec<usize>, bool)> {
        let all = self.0.get(&team_key(name))?;
        let exact: Vec<_> = all
            .iter()
            .filter(|(_, own)| *own == name)
            .copied()
            .collect();
        let members = if exact.is_empty() { all } else { &exact };
        let is_one = members
            .iter()
            .all(|(_, own)| own.eq_ignore_ascii_case(members[0].1));
        Some((members.iter().map(|&(row, _)| row).collect(), is_one))
    }
}
