//! GraphML, as networkx, OSMnx, igraph, Gephi and yEd write it. Nodes are named by their ids.

mod document;
mod survey;

use cl_graph::Spellings;
use document::{Document, Edge, Item};
pub(crate) use document::{declared_encoding, root};
use survey::Survey;

use crate::builder::{Builder, Listed};
use crate::error::ensure;
use crate::text::{self, Lines};
use crate::vocabulary::Runs;
use crate::{Error, Format, Graph, Options, Result, Setting, Weight, quoted};

/// Whether the text is XML with a `graphml` element near its start.
pub(crate) fn opens(lines: &Lines) -> bool {
    document::root(lines.rest).is_some_and(|root| root == "graphml")
}

pub(crate) fn read(lines: Lines, options: &Options) -> Result<Graph> {
    let survey = Survey::of(&lines, options)?;
    let weight = match &options.weight {
        Some(name) => Some(survey.find(Setting::Weight, name)?),
        None if options.unweighted => None,
        None => survey.decide_weight()?,
    };
    let along: Vec<&str> = options.along.iter().map(|name| survey.find(Setting::Along, name)).collect::<Result<_>>()?;
    let symmetric = survey.is_symmetric(options)?;

    let (mut builder, mut spellings) = (Builder::new(options, symmetric), Spellings::declared(&survey.ids)?);
    let mut document = Document::new(&lines);
    while let Some((line, item)) = document.next_item(options)? {
        let Item::Edge(edge) = item else { continue };
        text::on_line(line, || {
            let weight = weight.map_or(Ok(Weight::ONE), |name| cost(&document, &edge, name, options))?;
            let listed = match (edge.directed, edge.arrows.filter(|_| !options.directed).map(survey::as_drawn)) {
                _ if symmetric || options.undirected => weight.into(),
                (Some(false), _) | (_, Some(Runs::Both)) => Listed { weight, back: Some(weight) },
                (_, Some(Runs::Backward)) => Listed { weight: Weight::NO_EDGE, back: Some(weight) },
                _ => weight.into(),
            };
            for name in &along {
                builder.along.push(listed.second_cost(second_cost(&document, &edge, name), options)?);
            }
            builder.add(Some(line), spellings.add(&edge.source)?, spellings.add(&edge.target)?, listed)
        })?;
    }
    let cost = weight.map_or("every edge costs 1".to_owned(), |name| format!("weight {}", quoted(name)));
    let names = builder.settle(spellings)?;
    builder.finish(Format::GraphMl, names, vec![format!("format: GraphML, {cost}")])
}

fn cost(document: &Document, edge: &Edge, name: &str, options: &Options) -> Result<Weight> {
    match document.value(edge, name) {
        "" if !options.is_missing("") => Err(Error::invalid(format!("this edge has no {}", quoted(name)))
            .remedy("if that means \"no edge\"", [Setting::Missing(String::new())])
            .or_unweighted()),
        value => options.parse_weight(value),
    }
}

fn second_cost(document: &Document, edge: &Edge, name: &str) -> Result<Weight> {
    let value = document.value(edge, name);
    ensure!(!value.is_empty(), "this edge has no {}", quoted(name));
    Weight::parse(value)
}
