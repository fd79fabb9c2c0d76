//! A first pass over a document, and the decisions that it allows.
//!
//! | Evidence, in order | The cost |
//! |---|---|
//! | An attribute called `weight`, unless it is 1 everywhere beside other numbers | That |
//! | One attribute of numbers, ids aside | That, or an error if it is named as a label is |
//! | Several | An error |
//! | None | 1, or an error if an attribute is named as a cost is, or yEd's labels have amounts |

use std::collections::BTreeMap;

use super::document::{DRAWN_LABEL, Document, Item};
use crate::cells::numbers::has_a_number;
use crate::error::listed;
use crate::text::Lines;
use crate::vocabulary::{Runs, same_name, suggests_cost, suggests_id, suggests_label};
use crate::{Error, Options, Result, Setting, quoted};

/// The name by which an option asks for the edges to run as they are drawn.
pub(super) const ARROWS: &str = "arrows";

#[derive(Default)]
pub(super) struct Survey {
    pub(super) ids: Vec<String>,
    attributes: BTreeMap<String, Values>,
    has_directed: bool,
    has_undirected: bool,
    has_unstated_direction: bool,
    /// The line of the first directed edge whose drawing does not point to its target.
    drawn_otherwise: Option<usize>,
    has_arrows: bool,
}

/// The values decide what is a number, since OSMnx declares every attribute a string.
#[derive(Default)]
struct Values {
    numbers: usize,
    ones: usize,
    others: usize,
    /// Of the others, those such as `6 km`.
    amounts: usize,
}

impl Survey {
    pub(super) fn of(lines: &Lines, options: &Options) -> Result<Self> {
        let (mut survey, mut document) = (Self::default(), Document::new(lines));
        while let Some((line, item)) = document.next_item(options)? {
            let edge = match item {
                Item::Node(id) => {
                    survey.ids.push(id);
                    continue;
                }
                Item::Edge(edge) => edge,
            };
            survey.has_directed |= edge.directed != Some(false);
            survey.has_undirected |= edge.directed == Some(false);
            survey.has_unstated_direction |= edge.directed.is_none();
            survey.has_arrows |= edge.arrows.is_some_and(|ends| ends != [false; 2]);
            if edge.directed != Some(false) && edge.arrows.is_some_and(|[_, at_target]| !at_target) {
                survey.drawn_otherwise.get_or_insert(line);
            }
            edge.values.iter().for_each(|(name, value)| survey.count(name, value));
        }
        document.declared().for_each(|(name, default)| survey.count(name, default));
        Ok(survey)
    }

    fn count(&mut self, name: &str, value: &str) {
        if !self.attributes.contains_key(name) {
            self.attributes.insert(name.to_owned(), Values::default());
        }
        let Some(values) = self.attributes.get_mut(name).filter(|_| !value.is_empty()) else { return };
        match value.parse::<f64>() {
            Ok(number) => {
                (values.numbers, values.ones) = (values.numbers + 1, values.ones + usize::from(number == 1.0))
            }
            Err(_) => {
                values.others += 1;
                values.amounts += usize::from(name == DRAWN_LABEL && has_a_number(value));
            }
        }
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.attributes.keys().map(String::as_str)
    }

    pub(super) fn find(&self, setting: fn(String) -> Setting, name: &str) -> Result<&str> {
        let found =
            self.names().find(|&other| other == name).or_else(|| self.names().find(|other| same_name(other, name)));
        found.ok_or_else(|| {
            let all = if self.attributes.is_empty() { "none".to_owned() } else { listed(self.names().map(quoted)) };
            Error::in_setting(setting(name.to_owned()), format!("no such attribute; the edges have {all}"))
        })
    }

    pub(super) fn decide_weight(&self) -> Result<Option<&str>> {
        let is_numeric =
            |name: &&str| self.attributes[*name].numbers > self.attributes[*name].others && !suggests_id(name);
        let is_label = |name: &str| name != DRAWN_LABEL && suggests_label(name);
        let numeric: Vec<&str> = self.names().filter(is_numeric).collect();
        let weight = self.find(Setting::Weight, "weight").ok();
        if let Some(weight) = weight {
            // Gephi gives every edge a weight of 1.
            let is_all_ones = |name: &str| self.attributes[name].ones == self.attributes[name].numbers;
            let has_rivals = numeric.iter().any(|&name| !is_all_ones(name) && !is_label(name));
            if !has_rivals || !is_all_ones(weight) {
                return Ok(Some(weight));
            }
        }
        let choices = numeric.iter().map(|&name| name.to_owned());
        match *numeric {
            [] => match self.names().find(|&name| {
                self.attributes[name].others > 0 && suggests_cost(name) || self.attributes[name].amounts > 0
            }) {
                Some(name) => {
                    let cause = format!("{} could be meant as the weight, but has no plain numbers", quoted(name));
                    Err(Error::ambiguous(cause).or_unweighted())
                }
                None => Ok(None),
            },
            [only] if !is_label(only) => Ok(Some(only)),
            [only] => Err(Error::ambiguous(format!("{} could be the weight, or only label the edges", quoted(only)))
                .any_weight(choices)),
            _ => {
                let all = listed(numeric.iter().map(|name| quoted(name)));
                let ones =
                    weight.map(|weight| format!(", of which {} is 1 everywhere", quoted(weight))).unwrap_or_default();
                Err(Error::ambiguous(format!("several attributes could be the weight: {all}{ones}"))
                    .any_weight(choices))
            }
        }
    }

    /// Whether the document says that all its edges run both ways.
    pub(super) fn is_symmetric(&self, options: &Options) -> Result<bool> {
        if let Some(other) = options.two_way.as_ref().filter(|name| !same_name(name, ARROWS)) {
            let cause = format!("GraphML says itself which edges run both ways; only {ARROWS} overrules that");
            return Err(Error::in_setting(Setting::TwoWay(other.clone()), cause));
        }
        let is_open = options.leaves_direction_open() && options.two_way.is_none();
        if let Some(line) = self.drawn_otherwise.filter(|_| is_open) {
            let error =
                Error::ambiguous("this edge is directed, but is drawn with no arrow at its target").on_line(line);
            let as_drawn = [Setting::TwoWay(ARROWS.to_owned())];
            return Err(if self.has_arrows { error.remedy("to follow the drawing", as_drawn) } else { error }
                .either_direction());
        }
        if self.has_unstated_direction && is_open {
            return Err(Error::ambiguous("the graph has no edgedefault").either_direction());
        }
        Ok(self.has_undirected && !self.has_directed)
    }
}

/// Which ways an edge runs, by the arrows at its source and its target.
pub(super) fn as_drawn(arrows: [bool; 2]) -> Runs {
    match arrows {
        [false, true] => Runs::Forward,
        [true, false] => Runs::Backward,
        _ => Runs::Both,
    }
}
