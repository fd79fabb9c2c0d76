//! The decision on which columns are the source and the target.
//!
//! | Evidence, in order | Decision |
//! |---|---|
//! | An option gives one end | The other is its twin in the header, or else the first free column |
//! | The header calls the first two free columns ends | Those |
//! | It calls others ends, and the first two cannot be, as in `id,from,to` | The others |
//! | It calls others ends, but the first two can be, as in `stop,next,valid_from,valid_to` | The first two, with a warning |
//! | The first column labels the rows, or the second and third share nodes and the first two do not | The first two, with a warning |
//! | One of the first two has numbers, and is named as a cost is | The first two, with a warning |
//! | None of these | The first two |

use super::layout::{Field, Layout};
use crate::vocabulary::{self, NamedEnds, Strength, named_ends};
use crate::{Error, Options, Result, Setting, Warning, WarningKind, quoted};

type Ends = (usize, usize);

/// `given` has the source and the target that the options name, and `taken` every column that they name.
pub(super) fn decide(
    layout: &Layout,
    given: [Option<usize>; 2],
    taken: &[usize],
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<Ends> {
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
    let has_firm_names = named.iter().any(|ends| ends.strength == Strength::Firm);
    if named.iter().any(|ends| ends.columns == default && (ends.strength != Strength::Faint || !has_firm_names)) {
        return Ok(default);
    }
    let evidence = Evidence { layout, default };
    let rival = match named.first() {
        Some(ends) if evidence.are_plainly_the_ends(ends) => return Ok(ends.columns),
        Some(ends) if ends.strength != Strength::Faint || evidence.connect_better(ends.columns) => Some(ends.columns),
        _ => free
            .get(2)
            .map(|&third| (target, third))
            .filter(|&next| evidence.suggests_next(next, free.len() + taken.len(), options)),
    };
    warnings.extend(rival.map(|rival| evidence.doubt(rival, &free, options)).or_else(|| evidence.doubt_about_a_cost()));
    Ok(default)
}

struct Evidence<'l, 'a> {
    layout: &'l Layout<'a>,
    /// The first two free columns.
    default: Ends,
}

impl Evidence<'_, '_> {
    fn are_plainly_the_ends(&self, ends: &NamedEnds) -> bool {
        let (source, target) = ends.columns;
        let overlap = source.min(target) <= self.default.1;
        let connect = self.connect_better(ends.columns);
        let after_row_labels = self.first_labels_rows() && source.min(target) > self.default.0;
        match ends.strength {
            Strength::Firm => overlap || connect,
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

    /// Whether the second and third columns may be the ends, in a table with so many `columns`.
    fn suggests_next(&self, next: Ends, columns: usize, options: &Options) -> bool {
        let (layout, third) = (self.layout, Field::at(next.1));
        if vocabulary::suggests_cost(layout.name(&third)) || layout.holds_attributes(next.1) {
            return false;
        }
        let counts_rows = layout.counts_rows(self.default.0);
        // Costs share values with numbered nodes by chance, so a column that is read as the cost needs more against it.
        let is_the_cost = layout.is_numeric(&third) && options.weight.is_none() && !options.unweighted;
        self.first_labels_rows()
            || (self.connect_better(next) && (counts_rows || !is_the_cost))
            || (counts_rows && columns > 3 && layout.share_a_node(next))
    }

    fn doubt_about_a_cost(&self) -> Option<Warning> {
        let layout = self.layout;
        let holds_costs = |field: &Field| {
            // `v,w` and `n,m` are nodes.
            layout.name(field).len() > 1 && vocabulary::suggests_cost(layout.name(field)) && layout.is_numeric(field)
        };
        let field = [self.default.0, self.default.1].into_iter().map(Field::at).find(holds_costs)?;
        let cause = format!("the numbers in {} are read as nodes; is a column missing?", layout.label(&field));
        Some(Warning::new(WarningKind::Ends, cause).remedy("to confirm", self.settings(self.default)))
    }

    fn settings(&self, (source, target): Ends) -> Vec<Setting> {
        let [source, target] = [source, target].map(|column| self.layout.selector(&Field::at(column)));
        vec![Setting::Source(source), Setting::Target(target)]
    }

    fn doubt(&self, rival: Ends, free: &[usize], options: &Options) -> Warning {
        let layout = self.layout;
        let mut other_reading = self.settings(rival);
        // Left to judgement, a first column that numbers the rows could become the cost.
        if options.weight.is_none() && !options.unweighted && layout.is_numeric(&Field::at(self.default.0)) {
            let mut others =
                free[2..].iter().filter(|column| ![rival.0, rival.1].contains(column)).map(|&at| Field::at(at));
            let cost = others.find(|field| layout.is_numeric(field));
            other_reading.push(cost.map_or(Setting::Unweighted, |cost| Setting::Weight(layout.selector(&cost))));
        }
        let [source, target, from, to] =
            [self.default.0, self.default.1, rival.0, rival.1].map(|column| layout.label(&Field::at(column)));
        Warning::new(WarningKind::Ends, format!("edges are read from {source} to {target}"))
            .remedy(format!("if they run from {from} to {to}"), other_reading)
            .remedy("to confirm", self.settings(self.default))
    }
}
