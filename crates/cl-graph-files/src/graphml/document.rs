//! A GraphML document as a stream of nodes and edges. Entities that a document defines are refused, never expanded.

use std::collections::HashMap;
use std::rc::Rc;

use encoding_rs::Encoding;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::error::{bail, ensure};
use crate::text::{self, Lines};
use crate::{Error, ErrorKind, Options, Result, quoted};

/// The attribute that stands for the text that yEd draws beside an edge.
pub(super) const DRAWN_LABEL: &str = "drawn label";
/// The attributes of an `<edge>` that are no values.
const STRUCTURAL: [&[u8]; 6] = [b"id", b"source", b"target", b"directed", b"sourceport", b"targetport"];

pub(super) enum Item {
    Node(String),
    Edge(Edge),
}

pub(super) struct Edge {
    pub(super) source: String,
    pub(super) target: String,
    /// `None` if neither the edge nor its graph says.
    pub(super) directed: Option<bool>,
    /// Whether yEd draws an arrow at the source, and one at the target.
    pub(super) arrows: Option<[bool; 2]>,
    /// Each attribute's name and value.
    pub(super) values: Vec<(Rc<str>, String)>,
}

/// The encoding that an XML declaration names. One that can be read as ASCII is not in UTF-16, whatever it says.
pub(crate) fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let mut buffer = Vec::new();
    let mut reader = Reader::from_reader(bytes.starts_with(b"<?xml").then_some(bytes)?);
    let Event::Decl(declaration) = reader.read_event_into(&mut buffer).ok()? else { return None };
    Some(Encoding::for_label(&declaration.encoding()?.ok()?)?.output_encoding())
}

/// The name of the first element, if the text is XML.
pub(crate) fn root(text: &str) -> Option<String> {
    let text = text.trim_start();
    let mut reader = Reader::from_str(text.starts_with('<').then_some(text)?);
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) | Event::Empty(tag) => {
                return Some(String::from_utf8_lossy(tag.local_name().as_ref()).into_owned());
            }
            Event::Eof => return None,
            _ => {}
        }
    }
}

pub(super) struct Document<'a> {
    reader: Reader<&'a [u8]>,
    text: &'a str,
    /// The line that the text is on, up to so many bytes.
    line: usize,
    counted_bytes: usize,
    /// The name of each key of the edges, by its id. networkx gives one name a key for each type.
    names: HashMap<String, Rc<str>>,
    defaults: HashMap<Rc<str>, String>,
    /// For each open graph, whether its edges are directed.
    graphs: Vec<Option<bool>>,
    has_graph: bool,
    is_closed: bool,
}

impl<'a> Document<'a> {
    pub(super) fn new(lines: &Lines<'a>) -> Self {
        let mut reader = Reader::from_str(lines.rest);
        reader.config_mut().expand_empty_elements = true;
        Self {
            reader,
            text: lines.rest,
            line: lines.number,
            counted_bytes: 0,
            names: HashMap::new(),
            defaults: HashMap::new(),
            graphs: Vec::new(),
            has_graph: false,
            is_closed: false,
        }
    }

    /// An edge's value for an attribute, or the attribute's default. It is empty if there is neither.
    pub(super) fn value<'e>(&'e self, edge: &'e Edge, name: &str) -> &'e str {
        let own = edge.values.iter().find(|(other, _)| **other == *name).map(|(_, value)| value);
        own.or_else(|| self.defaults.get(name)).map_or("", String::as_str)
    }

    /// The edges' attributes so far, each with its default or nothing.
    pub(super) fn declared(&self) -> impl Iterator<Item = (&str, &str)> {
        self.names.values().map(|name| (&**name, self.defaults.get(name).map_or("", String::as_str)))
    }

    /// The next node or edge, and its line.
    pub(super) fn next_item(&mut self, options: &Options) -> Result<Option<(usize, Item)>> {
        let before = self.counted_bytes;
        let item = self.find_item().map_err(|error| error.on_line(self.current_line()))?;
        if before >> 20 != self.counted_bytes >> 20 {
            options.report_progress(self.counted_bytes, self.text.len())?;
        }
        Ok(item)
    }

    fn find_item(&mut self) -> Result<Option<(usize, Item)>> {
        loop {
            match self.reader.read_event().map_err(malformed)? {
                Event::Start(tag) => {
                    let line = self.current_line();
                    if let Some(item) = self.open(&tag)? {
                        return Ok(Some((line, item)));
                    }
                }
                Event::End(tag) if tag.local_name().as_ref() == b"graph" => _ = self.graphs.pop(),
                Event::End(tag) if tag.local_name().as_ref() == b"graphml" => self.is_closed = true,
                Event::Eof => {
                    ensure!(self.is_closed, "there is no </graphml>, so the file is truncated or is not GraphML");
                    ensure!(self.has_graph, "the file has no <graph>");
                    return Ok(None);
                }
                _ => {}
            }
        }
    }

    fn open(&mut self, tag: &BytesStart) -> Result<Option<Item>> {
        let unsupported = |cause| Err(Error::new(ErrorKind::Unsupported, cause));
        match tag.local_name().as_ref() {
            b"node" => return Ok(Some(Item::Node(required(tag, "id")?))),
            b"edge" => return Ok(Some(Item::Edge(self.edge(tag)?))),
            b"key" => self.key(tag)?,
            b"graph" if self.has_graph && self.graphs.is_empty() => {
                return unsupported("the file has several graphs; save the one that is wanted by itself");
            }
            b"graph" => {
                self.graphs.push(direction(tag, "edgedefault", ["directed"], ["undirected"])?);
                self.has_graph = true;
            }
            b"hyperedge" => return unsupported("a hyperedge has no one source and target; list it as edges"),
            // A drawing program keeps elements of its own in here.
            b"data" => _ = self.content(None)?,
            _ => {}
        }
        Ok(None)
    }

    fn key(&mut self, tag: &BytesStart) -> Result<()> {
        let id = required(tag, "id")?;
        let name: Rc<str> = attribute(tag, "attr.name")?.as_deref().unwrap_or(&id).into();
        let is_for_edges = matches!(attribute(tag, "for")?.as_deref(), None | Some("edge" | "all"));
        while let Some(child) = self.next_child()? {
            let content = self.content(None)?;
            if is_for_edges && child.local_name().as_ref() == b"default" {
                self.defaults.insert(name.clone(), content);
            }
        }
        if is_for_edges {
            self.names.insert(id, name);
        }
        Ok(())
    }

    fn edge(&mut self, tag: &BytesStart) -> Result<Edge> {
        let directed =
            direction(tag, "directed", ["true", "1"], ["false", "0"])?.or(self.graphs.last().copied().flatten());
        let (source, target) = (required(tag, "source")?, required(tag, "target")?);
        let mut edge = Edge { source, target, directed, arrows: None, values: Vec::new() };
        // Some programs write an edge's values as its own attributes, though GraphML has none such.
        for name in tag.attributes().with_checks(false).flatten().map(|attribute| attribute.key.0) {
            if !STRUCTURAL.contains(&name) && !name.contains(&b':') && name != b"xmlns" {
                let name = String::from_utf8_lossy(name);
                edge.values.push((Rc::from(&*name), text::trim(&required(tag, &name)?).to_owned()));
            }
        }
        while let Some(child) = self.next_child()? {
            ensure!(child.local_name().as_ref() != b"graph", "a graph inside an edge is not supported");
            let content = self.content(Some(&mut edge))?;
            if child.local_name().as_ref() == b"data" {
                let key = required(&child, "key")?;
                edge.values.push((self.names.get(&key).cloned().unwrap_or_else(|| key.into()), content));
            }
        }
        Ok(edge)
    }

    /// The next element inside the open one, or `None` at its end.
    fn next_child(&mut self) -> Result<Option<BytesStart<'a>>> {
        loop {
            match self.event_inside()? {
                Event::Start(tag) => return Ok(Some(tag)),
                Event::End(_) => return Ok(None),
                _ => {}
            }
        }
    }

    /// The open element's own text, trimmed. This reads past its end, and gives an `edge` what is drawn of it in there.
    fn content(&mut self, mut edge: Option<&mut Edge>) -> Result<String> {
        let (mut content, mut depth) = (String::new(), 0usize);
        loop {
            match self.event_inside()? {
                Event::Start(tag) => match (tag.local_name().as_ref(), &mut edge) {
                    (b"EdgeLabel", Some(edge)) => {
                        let label = self.content(None)?;
                        edge.values.extend((!label.is_empty()).then(|| (DRAWN_LABEL.into(), label)));
                    }
                    (b"Arrows", Some(edge)) => {
                        let has_arrow = |end| attribute(&tag, end).map(|head| head.is_some_and(|head| head != "none"));
                        edge.arrows = Some([has_arrow("source")?, has_arrow("target")?]);
                        depth += 1;
                    }
                    _ => depth += 1,
                },
                Event::End(_) if depth == 0 => return Ok(text::trim(&content).to_owned()),
                Event::End(_) => depth -= 1,
                _ if depth > 0 => {}
                Event::Text(text) => content += &text.decode().map_err(malformed)?,
                Event::CData(text) => content += &text.decode().map_err(malformed)?,
                Event::GeneralRef(reference) => {
                    let name = reference.decode().map_err(malformed)?;
                    match (reference.resolve_char_ref().map_err(malformed)?, resolve_predefined_entity(&name)) {
                        (Some(character), _) => content.push(character),
                        (None, Some(text)) => content += text,
                        (None, None) => bail!("the entity {} is not expanded; write out its text", quoted(&name)),
                    }
                }
                _ => {}
            }
        }
    }

    fn event_inside(&mut self) -> Result<Event<'a>> {
        let event = self.reader.read_event().map_err(malformed)?;
        ensure!(event != Event::Eof, "the file ends inside an element, so it is truncated");
        Ok(event)
    }

    fn current_line(&mut self) -> usize {
        let position = (self.reader.buffer_position() as usize).clamp(self.counted_bytes, self.text.len());
        let passed = &self.text.as_bytes()[self.counted_bytes..position];
        let count = |ending: u8| passed.iter().filter(|&&byte| byte == ending).count();
        self.line += count(b'\n').max(count(b'\r'));
        self.counted_bytes = position;
        self.line
    }
}

fn malformed(error: impl std::fmt::Display) -> Error {
    let cause: String = error.to_string().chars().take(200).filter(|character| !character.is_control()).collect();
    Error::invalid(format!("the XML is damaged or truncated: {cause}"))
}

fn attribute(tag: &BytesStart, name: &str) -> Result<Option<String>> {
    let Some(attribute) = tag.try_get_attribute(name).map_err(malformed)? else { return Ok(None) };
    let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(|_| {
        let value = quoted(&String::from_utf8_lossy(&attribute.value));
        Error::invalid(format!("{value} has a stray & or an entity, which is not expanded; write out its text"))
    })?;
    Ok(Some(value.into_owned()))
}

fn required(tag: &BytesStart, name: &str) -> Result<String> {
    let missing =
        || Error::invalid(format!("this <{}> has no {name}", String::from_utf8_lossy(tag.local_name().as_ref())));
    attribute(tag, name)?.ok_or_else(missing)
}

/// Whether an attribute says "directed", if it is there.
fn direction<const N: usize>(tag: &BytesStart, name: &str, yes: [&str; N], no: [&str; N]) -> Result<Option<bool>> {
    let Some(value) = attribute(tag, name)?.map(|value| value.trim().to_lowercase()) else { return Ok(None) };
    let is_yes = yes.contains(&value.as_str());
    ensure!(is_yes || no.contains(&value.as_str()), "{name} is {}, not {} or {}", quoted(&value), yes[0], no[0]);
    Ok(Some(is_yes))
}
