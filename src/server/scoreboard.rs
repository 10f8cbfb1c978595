//! Builds the scoreboard as one viewer may see it.

use super::access::Viewer;
use super::error::{HttpError, Result};
use super::problem::LoadedProblem;
use super::state::ServerState;
use crate::server_data::{
    Account, Ranking, ResultSlot, ScoreboardCell, ScoreboardTotal, Time, rank,
};
use std::collections::hash_map::Entry;
use std::sync::Arc;

pub struct Scoreboard {
    pub ranking: Ranking,
    pub problems: Vec<Arc<LoadedProblem>>,
    pub rows: Vec<ScoreboardRow>,
    /// Set if the freeze has begun. Staff see every result all the same.
    pub frozen_since: Option<Time>,
}

pub struct ScoreboardRow {
    pub rank: usize,
    pub account: Account,
    pub total: ScoreboardTotal,
    pub cells: Vec<ScoreboardCell>,
}

impl Scoreboard {
    pub fn of(viewer: &Viewer, state: &mut ServerState) -> Result<Self> {
        if !viewer.has_scoreboard(state) {
            return Err(HttpError::not_found());
        }
        let (ranking, freezes_at) = (
            state.rules.settings.ranking,
            state.rules.settings.freezes_at(),
        );
        let columns = viewer.problems(state).map(|problem| {
            (
                problem.id,
                viewer.result_access(state, problem.id).stage(),
                problem.loaded.clone(),
            )
        });
        let columns = Vec::from_iter(columns);
        let mut accounts = state.database.accounts()?;
        accounts.retain(|account| !account.is_staff() && !account.is_disabled);
        accounts.sort_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name));
        let mut rows = Vec::new();
        for account in accounts {
            let frozen_from =
                freezes_at.filter(|_| !viewer.is_staff() && account.id != viewer.account.id);
            let (known, mut cells) = (state.cells.entry(account.id).or_default(), Vec::new());
            for &(problem, stage, _) in &columns {
                cells.push(match known.entry((problem, stage, frozen_from)) {
                    Entry::Occupied(cell) => *cell.get(),
                    Entry::Vacant(place) => {
                        let attempts =
                            state
                                .database
                                .attempts(account.id, problem, ResultSlot::InForce)?;
                        *place.insert(ScoreboardCell::of(
                            &attempts,
                            &state.rules.counting(account.id, problem, stage),
                            frozen_from,
                        ))
                    }
                });
            }
            rows.push((ScoreboardTotal::of(&cells), (account, cells)));
        }
        let row = |(rank, total, (account, cells))| ScoreboardRow {
            rank,
            account,
            total,
            cells,
        };
        Ok(Self {
            ranking,
            problems: columns.into_iter().map(|(.., loaded)| loaded).collect(),
            rows: rank(rows, ranking).into_iter().map(row).collect(),
            frozen_since: freezes_at.filter(|&start| start <= viewer.now),
        })
    }
}
