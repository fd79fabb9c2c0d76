//! What each column of an edge list is read as.

use super::direction_column::Direction;
use super::layout::{Field, Layout};
use super::{ends, weight};
use crate::error::ensure;
use crate::{Error, Options, Result, Setting, Warning, WarningKind};

pub(super) struct Roles {
    pub(super) source: usize,
    pub(super) target: usize,
    /// Without one, every edge costs 1.
    pub(super) weight: Option<Field>,
    pub(super) reverse: Option<Field>,
    pub(super) along: Option<Field>,
    pub(super) direction: Option<Direction>,
    pub(super) unused: Vec<Field>,
}

impl Roles {
    /// Finds the columns that the options name, and decides on the rest.
    pub(super) fn decide(layout: &Layout, options: &Options, warnings: &mut Vec<Warning>) -> Result<Self> {
        let mut find = |setting: fn(String) -> Setting, name: &Option<String>| {
            let Some(name) = name else { return Ok(None) };
            let field = layout.find(setting, name)?;
            warnings.extend(doubt_about_number(layout, name, &field, options));
            Ok::<_, Error>(Some(field))
        };
        let (source, target) = (find(Setting::Source, &options.source)?, find(Setting::Target, &options.target)?);
        let mut weight = find(Setting::Weight, &options.weight)?;
        let reverse = find(Setting::ReverseWeight, &options.reverse_weight)?;
        let along = find(Setting::Along, &options.along)?;
        let direction = find(Setting::TwoWay, &options.two_way)?.or(find(Setting::OneWay, &options.one_way)?);

        // The same costs may serve for the way back or as second costs, but no other roles can share a column.
        let costs: Vec<&Field> = [&weight, &reverse, &along].into_iter().flatten().collect();
        let mut taken: Vec<Field> = costs.into_iter().cloned().collect();
        for field in [&source, &target, &direction].into_iter().flatten() {
            ensure!(!taken.contains(field), "{} is given two roles", layout.label(field));
            taken.push(field.clone());
        }
        let taken_columns: Vec<usize> = taken.iter().map(|field| field.column).collect();
        let given_ends = [source, target].map(|field| field.map(|field| field.column));
        let (source, target) = ends::decide(layout, given_ends, &taken_columns, options, warnings)?;

        let mut unused = layout.fields_in_use();
        unused.retain(|field| !taken.contains(field) && ![source, target].contains(&field.column));
        ensure_names_have_no_blanks(layout, &unused)?;
        if weight.is_none() && !options.unweighted {
            weight = weight::decide(layout, &unused, (source, target), warnings)?;
            unused.retain(|field| Some(field) != weight.as_ref());
        }
        if let Some(setting) = options.settings_that_need_weights().next().filter(|_| weight.is_none()) {
            return Err(Error::in_setting(setting, "this needs a column of weights, and none is being read"));
        }
        let direction = direction.map(|field| Direction { field, yes_is_two_way: options.two_way.is_some() });
        Ok(Self { source, target, weight, reverse, along, direction, unused })
    }

    /// The fields that hold costs.
    pub(super) fn costs(&self) -> impl Iterator<Item = &Field> {
        [&self.weight, &self.reverse, &self.along].into_iter().flatten()
    }

    /// The roles, for the user to check.
    pub(super) fn describe(&self, layout: &Layout) -> String {
        let [source, target] = [self.source, self.target].map(|column| layout.label(&Field::at(column)));
        let mut text = format!("columns: from {source} to {target}");
        if self.weight.is_none() {
            text += ", every edge costs 1";
        }
        let direction = self.direction.as_ref().map(|direction| &direction.field);
        let roles = [
            ("weight", self.weight.as_ref()),
            ("way back", self.reverse.as_ref()),
            ("second cost", self.along.as_ref()),
            ("direction", direction),
        ];
        for (role, field) in roles {
            text.extend(field.map(|field| format!(", {role} {}", layout.label(field))));
        }
        if !self.unused.is_empty() {
            text += &format!("; ignored: {}", layout.labels(&self.unused));
        }
        text
    }
}

/// Under a header of numbers that the caller may not know of, a number could be a name or a position.
fn doubt_about_number(layout: &Layout, name: &str, field: &Field, options: &Options) -> Option<Warning> {
    let position = name.parse().ok().filter(|position| (1..=layout.width).contains(position))?;
    let header = layout.header.as_ref().filter(|_| options.header.is_none() && position != field.column + 1)?;
    let cause = format!("{name} is taken as the name of column {}, not as a position", field.column + 1);
    let doubt = Warning::new(WarningKind::Row, cause).remedy("for positions", [Setting::SkipRows(header.line)]);
    Some(doubt.remedy("to confirm", [Setting::Header]))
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
