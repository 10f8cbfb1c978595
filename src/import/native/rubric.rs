//! Reads the `[[rubric]]` tables.

use super::manifest::TomlRubricItem;
use crate::import::values::check_points;
use crate::model::printable;
use crate::problem::{ADJUST_COLUMNS, Result, RubricItem, heading_key};
use crate::user_config::TomlDocument;
use unicode_normalization::UnicodeNormalization;

const MAX_ITEMS: usize = 50;

pub fn read(tables: &[TomlRubricItem], document: &TomlDocument) -> Result<Vec<RubricItem>> {
    let mut items: Vec<RubricItem> = Vec::new();
    for TomlRubricItem {
        name,
        points,
        description,
    } in tables
    {
        let key = heading_key(name.get_ref());
        let earlier = items.iter().map(|item| &*item.name);
        let taken = (ADJUST_COLUMNS.into_iter().chain(earlier))
            .find(|other| heading_key(other) == key)
            .map(String::from);
        let what = match taken {
            _ if items.len() == MAX_ITEMS => Some(format!("a rubric has at most {MAX_ITEMS} items")),
            _ if key.is_empty() => Some("the name of a rubric item must start with a letter or a digit".into()),
            other => other.map(|other| format!("a rubric item is a column of the --adjust sheet, which already has the column `{other}`; choose another name")),
        };
        if let Some(what) = what {
            return Err(document.error(name.span(), what));
        }
        items.push(RubricItem {
            name: printable(String::from_iter(name.get_ref().trim().nfc())),
            points: check_points(points.get_ref())
                .map_err(|what| document.error(points.span(), what))?,
            description: description.clone(),
        });
    }
    Ok(items)
}
