//! The decision on which rows also run backwards.
//!
//! | Evidence | Decision |
//! |---|---|
//! | An option gives the direction | That |
//! | The file starts with KONECT's `% sym` | Undirected |
//! | It starts with KONECT's `% bip`, or an opening comment says "undirected" | Directed, with a warning |
//! | An unused column is named as a direction is (`oneway`), or holds such words | Directed, with a warning |
//! | An unused column of numbers is named as a way back is (`reverse_cost`) | Directed, with a warning |
//! | None of these | Directed |

use super::layout::{Field, Layout};
use super::roles::Roles;
use crate::text::Lines;
use crate::vocabulary::{self, says_two_way};
use crate::{Options, Setting, Warning, WarningKind};

/// The setting that would read a field as the direction, if its name or its words suggest that it is one.
pub(super) fn suggested_by(layout: &Layout, field: &Field) -> Option<Setting> {
    let (name, mut values) = (layout.name(field), layout.values(field));
    let setting = match says_two_way(name) {
        // `oneway_fare` is a cost.
        Some(_) if vocabulary::suggests_cost(name) => return None,
        Some(true) => Setting::TwoWay,
        Some(false) => Setting::OneWay,
        None if values.clone().next().is_some() && values.all(|cell| says_two_way(cell).is_some()) => Setting::TwoWay,
        None => return None,
    };
    Some(setting(layout.selector(field)))
}

/// Whether the file says that every edge runs both ways.
pub(super) fn decide(
    lines: &Lines,
    layout: &Layout,
    roles: &Roles,
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> bool {
    let comments: Vec<(usize, &str)> =
        lines.clone().significant(&[]).take_while(|(_, line)| line.starts_with(['#', '%'])).take(100).collect();
    let konect_kind = comments.first().and_then(|(_, line)| konect_kind(line));
    if konect_kind == Some("bip") {
        let cause = "the file says that it is bipartite, with each side numbered from 1, but a number is read as the \
                     same node in both columns; give one side other names";
        warnings.push(Warning::new(WarningKind::Names, cause));
    }
    if options.undirected {
        return false;
    }
    if roles.reverse.is_none() && !options.unweighted {
        warnings.extend(roles.unused.iter().find_map(|field| doubt_about_way_back(layout, field, roles, options)));
    }
    if roles.direction.is_some() || roles.reverse.is_some() {
        return false;
    }
    if konect_kind == Some("sym") {
        return true;
    }
    if let Some((field, setting)) = roles.unused.iter().find_map(|field| Some((field, suggested_by(layout, field)?))) {
        let cause = format!("{} is ignored, so each row runs one way", layout.label(field));
        warnings
            .push(Warning::new(WarningKind::Direction, cause).remedy("if it gives each row's direction", [setting]));
    }
    if let Some((line, _)) =
        comments.iter().find(|(_, text)| vocabulary::words(text).iter().any(|word| word == "undirected"))
    {
        let cause = format!("each row is read as running one way, though line {line} says \"undirected\"");
        warnings
            .push(Warning::new(WarningKind::Direction, cause).remedy("to add the ways back", [Setting::Undirected]));
    }
    false
}

/// The first word of a line such as `% sym unweighted`.
fn konect_kind(line: &str) -> Option<&str> {
    let mut words = line.strip_prefix('%')?.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let kind = words.next()?;
    (words.count() <= 1).then_some(kind)
}

fn doubt_about_way_back(layout: &Layout, field: &Field, roles: &Roles, options: &Options) -> Option<Warning> {
    if !vocabulary::suggests_way_back(layout.name(field)) || !layout.is_numeric(field) {
        return None;
    }
    let mut settings = vec![Setting::ReverseWeight(layout.selector(field))];
    let mut costs = roles.weight.iter().chain([field]).flat_map(|field| layout.values(field));
    let mut purpose = "if it is the cost of the way back".to_owned();
    if let Some(mark) = costs.find(|&cost| (cost == "-1" || cost == "-1.0") && !options.is_missing(cost)) {
        purpose += &format!(", and {mark} means \"no edge\"");
        settings.push(Setting::Missing(mark.to_owned()));
    }
    Some(Warning::new(WarningKind::Direction, format!("{} is ignored", layout.label(field))).remedy(purpose, settings))
}
