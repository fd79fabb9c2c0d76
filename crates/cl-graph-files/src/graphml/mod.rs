//! GraphML, as networkx, OSMnx, igraph and Gephi write it. Nodes are named by their ids.
//!
//! | Evidence, in order | The cost |
//! |---|---|
//! | An attribute called `weight` | That |
//! | One attribute of numbers, ids aside | That, with a warning if it is named as a label is |
//! | Several | An error |
//! | None | 1, with a warning if an attribute is named as a cost is |

mod document;

use std::collections::BTreeMap;

use crate::builder::{Builder, Listed};
use crate::error::ensure;
use crate::message::{MAX_LISTED, listed};
use crate::text::{self, Lines};
use crate::vocabulary::{same_name, suggests_cost, suggests_id, suggests_label};
use crate::{Error, Format, Graph, Names, Options, Result, Setting, Warning, WarningKind, Weight, quoted};
use document::{Document, Edge, Item};

/// Whether the text is XML with a `graphml` element near its start.
pub(crate) fn opens(lines: &Lines) -> bool {
    document::root(lines.rest).is_some_and(|root| root == "graphml")
}

pub(crate) use document::root;

pub(crate) fn read(lines: Lines, options: &Options) -> Result<Graph> {
    let survey = Survey::of(&lines)?;
    let mut warnings = Vec::new();
    let weight = match &options.weight {
        Some(name) => Some(survey.find(Setting::Weight, name)?),
        None if options.unweighted => None,
        None => survey.decide_weight(&mut warnings)?,
    };
    let along = options.along.as_ref().map(|name| survey.find(Setting::Along, name)).transpose()?;
    if survey.has_unstated_direction && !options.undirected {
        let cause = "the graph has no edgedefault, so each edge is read as running one way";
        warnings
            .push(Warning::new(WarningKind::Direction, cause).remedy("to add the ways back", [Setting::Undirected]));
    }

    let symmetric = survey.has_undirected && !survey.has_directed;
    let (mut builder, mut names) = (Builder::new(options, symmetric), Names::new(options));
    let mut document = Document::new(&lines);
    while let Some((line, item)) = document.next_item()? {
        text::on_line(line, || {
            let mut node = |id: &str| {
                let id = text::trim(id);
                ensure!(!id.is_empty(), "a node's id is empty");
                names.known(id).map_or_else(|| names.add(id), Ok)
            };
            let edge = match &item {
                Item::Node(id) => return node(id).map(drop),
                Item::Edge(edge) => edge,
            };
            let weight = weight.map_or(Ok(Weight::ONE), |name| cost(&document, edge, name, options))?;
            let second =
                along.filter(|_| options.cost(weight).is_some()).map(|name| second_cost(&document, edge, name));
            let back = (edge.directed == Some(false) && !symmetric).then_some(weight);
            let listed = Listed { weight, second: second.transpose()?, back };
            builder.add(Some(line), node(&edge.source)?, node(&edge.target)?, listed)
        })?;
    }
    let cost = weight.map_or("every edge costs 1".to_owned(), |name| format!("weight {}", quoted(name)));
    let graph = builder.finish(Format::GraphMl, names, vec![format!("format: GraphML, {cost}")]);
    Ok(Graph { warnings, ..graph })
}

fn cost(document: &Document, edge: &Edge, name: &str, options: &Options) -> Result<Weight> {
    match document.value(edge, name) {
        "" if !options.is_missing("") => Err(Error::invalid(format!("this edge has no {}", quoted(name)))
            .remedy("if that means \"no edge\"", [Setting::Missing(String::new())])),
        value => options.parse_weight(value),
    }
}

fn second_cost(document: &Document, edge: &Edge, name: &str) -> Result<Weight> {
    let value = document.value(edge, name);
    ensure!(!value.is_empty(), "this edge has no {}", quoted(name));
    Weight::parse(value)
}

/// What a first pass finds. The values decide what is a number, since OSMnx declares every attribute a string.
#[derive(Default)]
struct Survey {
    /// For each attribute of the edges, how many more of its values are numbers than are not.
    attributes: BTreeMap<String, i64>,
    has_directed: bool,
    has_undirected: bool,
    has_unstated_direction: bool,
}

impl Survey {
    fn of(lines: &Lines) -> Result<Self> {
        let (mut survey, mut document) = (Self::default(), Document::new(lines));
        while let Some((_, item)) = document.next_item()? {
            let Item::Edge(edge) = item else { continue };
            survey.has_directed |= edge.directed != Some(false);
            survey.has_undirected |= edge.directed == Some(false);
            survey.has_unstated_direction |= edge.directed.is_none();
            edge.values.iter().for_each(|(name, value)| survey.count(name, value));
        }
        document.declared().for_each(|(name, default)| survey.count(name, default));
        Ok(survey)
    }

    fn count(&mut self, name: &str, value: &str) {
        let vote = if value.parse::<f64>().is_ok() { 1 } else { -i64::from(!value.is_empty()) };
        match self.attributes.get_mut(name) {
            Some(votes) => *votes += vote,
            None => _ = self.attributes.insert(name.to_owned(), vote),
        }
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.attributes.keys().map(String::as_str)
    }

    fn find(&self, setting: fn(String) -> Setting, name: &str) -> Result<&str> {
        let found =
            self.names().find(|&other| other == name).or_else(|| self.names().find(|other| same_name(other, name)));
        found.ok_or_else(|| {
            let all = if self.attributes.is_empty() { "none".to_owned() } else { listed(self.names().map(quoted)) };
            Error::in_setting(setting(name.to_owned()), format!("no such attribute; the edges have {all}"))
        })
    }

    fn decide_weight(&self, warnings: &mut Vec<Warning>) -> Result<Option<&str>> {
        if let Ok(weight) = self.find(Setting::Weight, "weight") {
            return Ok(Some(weight));
        }
        let choose = |name: &str| [Setting::Weight(name.to_owned())];
        let for_no_costs = "to give every edge a cost of 1";
        let numeric: Vec<&str> = self.names().filter(|&name| self.attributes[name] > 0 && !suggests_id(name)).collect();
        match *numeric {
            [] => {
                if let Some(name) = self.names().find(|name| suggests_cost(name)) {
                    let cause = format!("every edge costs 1, since {} has no plain numbers", quoted(name));
                    warnings.push(Warning::new(WarningKind::Weight, cause).remedy("to confirm", [Setting::Unweighted]));
                }
                Ok(None)
            }
            [only] => {
                if suggests_label(only) {
                    let cause = format!("the weight is read from {}, which may only label the edges", quoted(only));
                    let doubt = Warning::new(WarningKind::Weight, cause).remedy(for_no_costs, [Setting::Unweighted]);
                    warnings.push(doubt.remedy("to confirm", choose(only)));
                }
                Ok(Some(only))
            }
            _ => {
                let all = listed(numeric.iter().map(|name| quoted(name)));
                let error = Error::ambiguous(format!("several attributes could be the weight: {all}"));
                let error =
                    numeric.iter().take(MAX_LISTED).fold(error, |error, name| error.remedy("to choose", choose(name)));
                Err(error.remedy(for_no_costs, [Setting::Unweighted]))
            }
        }
    }
}
