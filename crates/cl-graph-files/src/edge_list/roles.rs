//! What each column of an edge list is read as.

use super::direction::{self, Direction};
use super::layout::{End, Field, Layout};
use super::{ends, way_back, weight};
use crate::error::ensure;
use crate::{Error, Options, Result, Setting};

/// Past this many columns, the options must name the weight, since judging each takes time.
const MAX_JUDGED_COLUMNS: usize = 1000;

pub(super) struct Roles {
    pub(super) source: End,
    pub(super) target: End,
    /// Without one, every edge costs 1.
    pub(super) weight: Option<Field>,
    pub(super) reverse: Option<Field>,
    /// A negative cost means "no edge".
    pub(super) negatives_close: bool,
    pub(super) along: Vec<Field>,
    pub(super) direction: Option<Direction>,
    pub(super) unused: Vec<Field>,
}

impl Roles {
    /// Finds the columns that the options name, and decides on the rest.
    pub(super) fn decide(layout: &Layout, options: &Options) -> Result<Self> {
        if layout.sample[0].extent() > MAX_JUDGED_COLUMNS && options.weight.is_none() && !options.unweighted {
            let cause = format!("the rows have over {MAX_JUDGED_COLUMNS} columns, so the weight must be named");
            return Err(Error::ambiguous(cause).any_weight(["3".to_owned()]));
        }
        options.columns().try_for_each(|name| ensure_is_name_or_position(layout, name, options))?;
        let find = |setting, name: &Option<String>| name.as_ref().map(|name| layout.find(setting, name)).transpose();
        let find_end =
            |setting, name: &Option<String>| name.as_ref().map(|name| layout.find_end(setting, name)).transpose();
        let given_ends = [find_end(Setting::Source, &options.source)?, find_end(Setting::Target, &options.target)?];
        let mut weight = find(Setting::Weight, &options.weight)?;
        let mut reverse = find(Setting::ReverseWeight, &options.reverse_weight)?;
        let along: Vec<Field> =
            options.along.iter().map(|name| layout.find(Setting::Along, name)).collect::<Result<_>>()?;
        let direction = find(Setting::TwoWay, &options.two_way)?.or(find(Setting::OneWay, &options.one_way)?);

        // The same costs may serve for the way back or be summed along routes, but no other roles can share a column.
        let mut taken: Vec<Field> = weight.iter().chain(&reverse).chain(&along).cloned().collect();
        for field in
            given_ends.iter().flatten().flat_map(End::columns).map(|at| layout.field(at)).chain(direction.clone())
        {
            ensure!(!taken.contains(&field), "{} is given two roles", layout.label(&field));
            taken.push(field);
        }
        let taken_columns: Vec<usize> = taken.iter().map(|field| field.column).collect();
        let given_columns = given_ends.each_ref().map(|end| end.as_ref().map(|end| end.column));
        let columns = ends::decide(layout, given_columns, &taken_columns, options)?;
        let [source, target] = given_ends;
        let (source, target) = (source.unwrap_or(End::at(columns.0)), target.unwrap_or(End::at(columns.1)));

        let mut unused = layout.fields_in_use();
        unused.retain(|field| !taken.contains(field) && ![columns.0, columns.1].contains(&field.column));
        ensure_names_have_no_blanks(layout, &unused)?;
        if weight.is_none() {
            weight = weight::decide(layout, &unused, columns, options)?;
            unused.retain(|field| Some(field) != weight.as_ref());
        }
        if let Some(setting) = options.settings_that_need_weights().next().filter(|_| weight.is_none()) {
            return Err(Error::in_setting(setting, "this needs a column of weights, and none is being read"));
        }
        if reverse.is_none() {
            reverse = way_back::decide(layout, weight.as_ref(), &unused, options)?;
            unused.retain(|field| Some(field) != reverse.as_ref());
            if let Some(reverse) = &reverse {
                along
                    .iter()
                    .try_for_each(|along| way_back::ensure_is_same_both_ways(layout, along, &unused, reverse))?;
            }
        }
        let negatives_close =
            reverse.as_ref().is_some_and(|reverse| way_back::negatives_close(layout, reverse, options));
        let direction = match direction {
            Some(field) => Some(Direction::new(layout, field, options.two_way.is_some())),
            // pgRouting's costs say it all.
            None if negatives_close => None,
            None => direction::decide(layout, &unused, reverse.is_some(), options)?,
        };
        unused.retain(|field| direction.as_ref().is_none_or(|direction| direction.field != *field));
        Ok(Self { source, target, weight, reverse, negatives_close, along, direction, unused })
    }

    /// Whether each row says if it runs back.
    pub(super) fn has_ways_back(&self) -> bool {
        self.direction.is_some() || self.reverse.is_some()
    }

    /// The fields that hold costs.
    pub(super) fn costs(&self) -> impl Iterator<Item = &Field> {
        self.weight.iter().chain(&self.reverse).chain(&self.along)
    }

    /// The roles, for the user to check.
    pub(super) fn describe(&self, layout: &Layout) -> String {
        let [source, target] = [&self.source, &self.target].map(|end| layout.end_label(end));
        let mut text = format!("columns: from {source} to {target}");
        if self.weight.is_none() {
            text += ", every edge costs 1";
        }
        let direction = self.direction.as_ref().map(|direction| &direction.field);
        let roles = [("weight", self.weight.as_ref()), ("way back", self.reverse.as_ref()), ("direction", direction)];
        for (role, field) in roles.into_iter().chain(self.along.iter().map(|field| ("second cost", Some(field)))) {
            text.extend(field.map(|field| format!(", {role} {}", layout.label(field))));
            text.extend(field.and_then(|field| field.unit.as_ref()).map(|unit| format!(" in {unit}")));
        }
        if self.negatives_close {
            text += "; a negative cost means \"no edge\", as in pgRouting";
        }
        if !self.unused.is_empty() {
            text += &format!("; ignored: {}", layout.labels(&self.unused));
        }
        text
    }
}

/// Under a header of numbers that the caller may not know of, a number could be a name or a position.
fn ensure_is_name_or_position(layout: &Layout, name: &str, options: &Options) -> Result<()> {
    let position = name.parse().ok().filter(|position| (1..=layout.width).contains(position));
    let named = layout.find(Setting::Weight, name).ok().map(|field| field.column + 1);
    match (position, named, &layout.header) {
        (Some(position), Some(named), Some(header)) if position != named && options.header.is_none() => {
            Err(Error::ambiguous(format!("{name} could be a position, or the name of column {named}"))
                .remedy("for positions", [Setting::SkipRows(header.line)])
                .remedy("for names", [Setting::Header]))
        }
        _ => Ok(()),
    }
}

/// networkx writes two names and then the attributes, and does not quote a name that holds the delimiter.
fn ensure_names_have_no_blanks(layout: &Layout, unused: &[Field]) -> Result<()> {
    let ends_in_attributes = layout.holds_attributes(layout.width - 1) && !layout.has_names();
    if ends_in_attributes && unused.iter().any(|field| field.key.is_none()) {
        let cause =
            "more than two names come before the attributes; write the file with a delimiter that no name holds";
        return Err(Error::invalid(cause).on_line(layout.sample[0].line));
    }
    Ok(())
}
