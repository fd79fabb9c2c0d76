//! The decision on which columns are the source and the target.
//!
//! Coordinates are set aside first, and so are costs if two other columns remain.
//!
//! | Evidence, in order | Decision |
//! |---|---|
//! | An option gives one end | The other is its twin in the header, or else the first free column |
//! | Only coordinates could be the ends | An error |
//! | The header calls the first two free columns ends | Those |
//! | It calls others ends, and the first two cannot be, as in `id,from,to` | The others |
//! | It calls others ends, as in `stop,next,valid_from,valid_to`, and the first two share nodes | The first two |
//! | The first column labels the rows, and the second and third share nodes | Those |
//! | Two other columns could as well be the ends, or one of the first two could be the cost | An error |
//! | None of these | The first two |

use super::layout::{Field, Layout};
use crate::cells::numbers::has_fraction;
use crate::vocabulary::{self, NamedEnds, Strength, named_ends};
use crate::{Error, Options, Result, Setting, quoted};

type Ends = (usize, usize);

/// `given` has the source and the target that the options name, and `taken` every column that they name.
pub(super) fn decide(layout: &Layout, given: [Option<usize>; 2], taken: &[usize], options: &Options) -> Result<Ends> {
    let free = free_columns(layout, given, taken)?;
    let mut named = layout.header.as_ref().map_or(Vec::new(), |header| named_ends(&header.cells));
    let fits = |column: usize, given: Option<usize>| given.map_or(free.contains(&column), |given| given == column);
    named.retain(|ends| fits(ends.columns.0, given[0]) && fits(ends.columns.1, given[1]));

    let mut next_free = free.iter().copied();
    let [Some(source), Some(target)] = given.map(|given| given.or_else(|| next_free.next())) else {
        let first = &layout.sample[0];
        let cause = format!(
            "an edge needs a source and a target, and this row has only {}; are the columns separated by commas, \
             semicolons, tabs or spaces?",
            quoted(first.cells.join(" ").trim())
        );
        return Err(Error::invalid(cause).on_line(first.line));
    };
    let default = (source, target);
    if given != [None, None] {
        let twins = named.iter().find(|ends| ends.are_twins && ends.strength != Strength::Faint);
        return Ok(twins.map_or(default, |ends| ends.columns));
    }
    Evidence { layout, default, free: &free, options }.choose(&named, free.len() + taken.len())
}

/// The columns that could be ends.
fn free_columns(layout: &Layout, given: [Option<usize>; 2], taken: &[usize]) -> Result<Vec<usize>> {
    let mut free = layout.columns_in_use();
    // In `,target,weight` the unnamed column is no mere row name.
    if let [first @ (1..), last] = *free
        && vocabulary::suggests_cost(layout.column_name(last))
        && !layout.counts_rows(first - 1)
        && layout.values(&Field::at(first - 1)).next().is_some()
    {
        free.insert(0, first - 1);
    }
    free.retain(|column| !taken.contains(column));
    if given.iter().all(Option::is_some) {
        return Ok(free);
    }
    let needed = given.iter().filter(|end| end.is_none()).count();
    let coordinates = coordinates(layout, &free);
    free.retain(|column| !coordinates.contains(column));
    let mut others = free.clone();
    others.retain(|&column| !holds_costs(layout, column));
    if !coordinates.is_empty() && (others.len() < needed || (!layout.has_names() && coordinates[0] < others[0])) {
        return Err(only_coordinates(layout, &coordinates));
    }
    Ok(if others.len() >= needed { others } else { free })
}

/// Numbers under a name such as `distance`. `v,w` and `n,m` are nodes.
fn holds_costs(layout: &Layout, column: usize) -> bool {
    let (name, field) = (layout.column_name(column), layout.field(column));
    let is_named_as_cost = name.len() > 1 && vocabulary::suggests_cost(name) && !vocabulary::suggests_nodes(name);
    is_named_as_cost && layout.is_numeric(&field)
}

fn has_fractions(layout: &Layout, column: usize) -> bool {
    let field = Field::at(column);
    layout.is_numeric(&field) && layout.values(&field).any(has_fraction)
}

/// The columns that hold the points at an edge's ends.
fn coordinates(layout: &Layout, free: &[usize]) -> Vec<usize> {
    let numeric = || free.iter().copied().filter(|&column| layout.is_numeric(&Field::at(column)));
    let named =
        |suggests: fn(&str) -> bool| numeric().filter(|&at| suggests(layout.column_name(at))).collect::<Vec<_>>();
    let (degrees, axes) = (named(vocabulary::suggests_degrees), named(vocabulary::suggests_axis));
    let first_four = free.get(..4).unwrap_or_default();
    let are_fractions = first_four.iter().all(|&at| has_fractions(layout, at) && !holds_costs(layout, at));
    if degrees.len() >= 2 {
        return degrees;
    }
    if axes.len() >= 4 {
        return axes;
    }
    if are_fractions { first_four.to_vec() } else { Vec::new() }
}

fn only_coordinates(layout: &Layout, coordinates: &[usize]) -> Error {
    let fields: Vec<Field> = coordinates.iter().copied().map(Field::at).collect();
    let error =
        Error::ambiguous(format!("{} look like coordinates, and no columns name the nodes", layout.labels(&fields)));
    let selectors: Vec<String> = fields.iter().map(|field| layout.selector(field)).collect();
    let ends =
        |source: &[String], target: &[String]| [Setting::Source(source.join("+")), Setting::Target(target.join("+"))];
    // `lat1,lat2,lon1,lon2` has each point's columns apart.
    let first_word = |index: usize| {
        vocabulary::words(layout.name(&fields[index]))
            .into_iter()
            .find(|word| vocabulary::suggests_degrees(word) || vocabulary::suggests_axis(word))
    };
    let error = match selectors.as_slice() {
        [a, b, c, d] if first_word(0).is_some() && first_word(0) == first_word(1) => {
            error.remedy("to make each point a node", ends(&[a.clone(), c.clone()], &[b.clone(), d.clone()]))
        }
        [_, _, _, _] => error.remedy("to make each point a node", ends(&selectors[..2], &selectors[2..])),
        _ => error,
    };
    error.remedy("if the first two are nodes", ends(&selectors[..1], &selectors[1..2]))
}

struct Evidence<'l, 'a> {
    layout: &'l Layout<'a>,
    /// The first two free columns.
    default: Ends,
    free: &'l [usize],
    options: &'l Options,
}

impl Evidence<'_, '_> {
    /// `named` has the pairs that the header calls ends, in a table with so many `columns`.
    fn choose(&self, named: &[NamedEnds], columns: usize) -> Result<Ends> {
        let (layout, default) = (self.layout, self.default);
        let has_firm_names = named.iter().any(|ends| ends.strength == Strength::Firm && ends.are_of_nodes);
        if named.iter().any(|ends| ends.columns == default && (ends.strength != Strength::Faint || !has_firm_names)) {
            return Ok(default);
        }
        if let Some(ends) = named.first() {
            let is_reversed = ends.columns == (default.1, default.0);
            let is_of_something_else = !ends.are_of_nodes || ends.strength != Strength::Firm;
            if self.are_plainly_the_ends(ends) || (is_reversed && self.options.undirected) {
                return Ok(ends.columns);
            }
            if is_of_something_else && !is_reversed && layout.share_a_node(default) && !self.first_labels_rows() {
                return Ok(default);
            }
            if ends.strength != Strength::Faint || is_reversed || self.connect_better(ends.columns) {
                return Err(self.doubt(ends.columns));
            }
        }
        let Some(&third) = self.free.get(2) else { return self.unless_one_is_the_cost(None) };
        let next = (default.1, third);
        if self.first_labels_rows() && self.connect_better(next) && !self.is_the_cost(third) {
            return Ok(next);
        }
        if self.suggests_next(next, columns) { Err(self.doubt(next)) } else { self.unless_one_is_the_cost(Some(third)) }
    }

    fn are_plainly_the_ends(&self, ends: &NamedEnds) -> bool {
        let (source, target) = ends.columns;
        let overlap = source.min(target) <= self.default.1;
        let connect = self.connect_better(ends.columns);
        let after_row_labels = self.first_labels_rows() && source.min(target) > self.default.0;
        let has_a_label =
            [self.default.0, self.default.1].iter().any(|&at| vocabulary::suggests_label(self.layout.column_name(at)));
        let has_no_rival = ends.are_of_nodes && (has_a_label || !self.layout.share_a_node(self.default));
        match ends.strength {
            Strength::Firm => overlap || connect || has_no_rival,
            Strength::Likely => (overlap && connect) || (after_row_labels && (overlap || connect)),
            Strength::Faint => after_row_labels && overlap,
        }
    }

    fn connect_better(&self, ends: Ends) -> bool {
        self.layout.share_a_node(ends) && !self.layout.share_a_node(self.default)
    }

    fn first_labels_rows(&self) -> bool {
        let first = Field::at(self.default.0);
        vocabulary::suggests_row_label(self.layout.name(&first)) && self.layout.is_unique(&first)
    }

    fn lacks_a_cost(&self) -> bool {
        self.options.weight.is_none() && !self.options.unweighted
    }

    /// Whether a column would be read as the cost, beside the first two.
    fn is_the_cost(&self, column: usize) -> bool {
        let is_numeric = |&column: &usize| self.layout.is_numeric(&self.layout.field(column));
        let others =
            self.layout.columns_in_use().into_iter().filter(|&other| other > self.default.1 && other != column);
        self.lacks_a_cost() && is_numeric(&column) && others.filter(is_numeric).count() == 0
    }

    /// Whether the second and third columns may be the ends, in a table with so many `columns`.
    fn suggests_next(&self, next: Ends, columns: usize) -> bool {
        let (layout, third) = (self.layout, Field::at(next.1));
        if vocabulary::suggests_cost(layout.name(&third)) || layout.holds_attributes(next.1) {
            return false;
        }
        let counts_rows = layout.counts_rows(self.default.0);
        // Costs share values with numbered nodes by chance, so a column that is read as the cost needs more against it.
        let is_the_cost = layout.is_numeric(&third) && self.lacks_a_cost();
        (self.first_labels_rows() && !layout.share_a_node(self.default))
            || (self.connect_better(next) && (counts_rows || !is_the_cost))
            || (counts_rows && columns > 3 && !layout.has_names() && layout.share_a_node(next))
    }

    /// The first two columns, unless one of them holds numbers that are no nodes.
    fn unless_one_is_the_cost(&self, third: Option<usize>) -> Result<Ends> {
        let (layout, (first, second)) = (self.layout, self.default);
        let is_numeric = |column| layout.is_numeric(&Field::at(column));
        let may_be_costs = |&column: &usize| {
            let (name, other) = (layout.column_name(column), first + second - column);
            let stands_out =
                !is_numeric(other) && third.is_some_and(|third| !is_numeric(third) && !layout.holds_attributes(third));
            let is_named_as_nodes = vocabulary::suggests_nodes(name) || vocabulary::suggests_names(name);
            let looks_so = has_fractions(layout, column) || (is_numeric(column) && stands_out && self.lacks_a_cost());
            holds_costs(layout, column) || (looks_so && !is_named_as_nodes && !layout.share_a_node(self.default))
        };
        let Some(column) = [first, second].into_iter().find(may_be_costs) else { return Ok(self.default) };
        let others = third.map(|third| (first + second - column, third));
        match others {
            Some(others) if has_fractions(layout, column) && !is_numeric(others.0) && !is_numeric(others.1) => {
                Ok(others)
            }
            _ => {
                let cause = format!("the numbers in {} could be nodes or costs", layout.label(&Field::at(column)));
                let error = Error::ambiguous(cause + if others.is_none() { "; is a column missing?" } else { "" });
                let error =
                    others.into_iter().fold(error, |error, others| error.remedy("for costs", self.settings(others)));
                Err(error.remedy("for nodes", self.settings(self.default)))
            }
        }
    }

    fn settings(&self, (source, target): Ends) -> Vec<Setting> {
        let [source, target] = [source, target].map(|column| self.layout.selector(&Field::at(column)));
        vec![Setting::Source(source), Setting::Target(target)]
    }

    fn doubt(&self, rival: Ends) -> Error {
        let layout = self.layout;
        let mut other_reading = self.settings(rival);
        let is_left = |column: &usize| ![rival.0, rival.1].contains(column);
        // Left to judgement, a first column that numbers the rows could become the cost.
        if self.lacks_a_cost() && is_left(&self.default.0) && layout.is_numeric(&Field::at(self.default.0)) {
            let later =
                layout.columns_in_use().into_iter().filter(|column| *column > self.default.1 && is_left(column));
            let cost = later.map(|column| layout.field(column)).find(|field| layout.is_numeric(field));
            other_reading.push(cost.map_or(Setting::Unweighted, |cost| Setting::Weight(layout.selector(&cost))));
        }
        let way =
            |(from, to): Ends| format!("from {} to {}", layout.label(&Field::at(from)), layout.label(&Field::at(to)));
        Error::ambiguous(format!("the edges could run {}, or {}", way(rival), way(self.default)))
            .remedy("for the first", other_reading)
            .remedy("for the second", self.settings(self.default))
    }
}
