//! From the edges that a file lists to a graph, in which each keeps its place.

use cl_graph::{Costs, Spellings, TwoWay, each_cost_type, memory};

use crate::error::{bail, counted};
use crate::repeats::{self, Way};
use crate::{Duplicates, Error, Format, Graph, Names, Options, Result, Setting, Weight, gaps};

/// An edge while it is read, and in the lists that find its repeats.
const BYTES_AN_EDGE: u64 = 32;
const EDGES_BETWEEN_MEMORY_CHECKS: usize = 1 << 16;

/// What a file says of an edge, besides its ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Listed {
    pub(crate) weight: Weight,
    /// The weight of the way back, where this one entry gives both.
    pub(crate) back: Option<Weight>,
}

impl Listed {
    /// What was read as this edge's value in a column to sum along routes. A closed edge needs none.
    #[inline]
    pub(crate) fn second_cost(&self, read: Result<Weight>, options: &Options) -> Result<f64> {
        let is_open = self.back.into_iter().chain([self.weight]).any(|weight| options.is_open(weight));
        match read {
            Ok(Weight::Real(f64::INFINITY)) if is_open => bail!("the edge has a cost, but its second cost is infinite"),
            Err(_) if !is_open => Ok(f64::NAN),
            read => read.map(Weight::to_f64),
        }
    }
}

impl From<Weight> for Listed {
    fn from(weight: Weight) -> Self {
        Self { weight, back: None }
    }
}

pub(crate) struct Builder<'a> {
    options: &'a Options,
    /// The file itself says that all edges run both ways.
    symmetric: bool,
    pub(crate) trusts_negatives: bool,
    pub(crate) ends_only: Vec<usize>,
    pub(crate) sources: Vec<u32>,
    pub(crate) targets: Vec<u32>,
    /// Whole numbers, until one is not.
    pub(crate) costs: Costs,
    /// Each edge that has a way back of its own, and that way's cost.
    ways_back: Vec<(u32, Weight)>,
    /// A value for each edge and each column that is summed along routes, edge after edge.
    pub(crate) along: Vec<f64>,
    /// Filled only when a repeat is an error.
    lines: Vec<Option<usize>>,
}

impl<'a> Builder<'a> {
    pub(crate) fn new(options: &'a Options, symmetric: bool) -> Self {
        let (ends_only, sources, targets, ways_back, along, lines) = Default::default();
        let costs = Costs::I64(Vec::new());
        Self {
            options,
            symmetric,
            trusts_negatives: false,
            ends_only,
            sources,
            targets,
            costs,
            ways_back,
            along,
            lines,
        }
    }

    /// The number of edges so far.
    pub(crate) fn listed(&self) -> usize {
        self.sources.len()
    }

    fn is_undirected(&self) -> bool {
        self.symmetric || self.options.undirected
    }

    /// Adds an edge that the file lists, on `line` if it has lines.
    #[inline(always)]
    pub(crate) fn add(&mut self, line: Option<usize>, from: u32, to: u32, listed: Listed) -> Result<()> {
        let edge = self.listed();
        if (edge + 1).is_multiple_of(EDGES_BETWEEN_MEMORY_CHECKS) {
            self.make_room()?;
        }
        self.sources.push(from);
        self.targets.push(to);
        push(&mut self.costs, if self.options.is_open(listed.weight) { listed.weight } else { Weight::NO_EDGE })?;
        if let Some(back) = listed.back.filter(|&back| self.options.is_open(back)) {
            self.ways_back.push((edge as u32, back));
        }
        if self.options.duplicates == Duplicates::Error {
            self.lines.push(line);
        }
        Ok(())
    }

    #[cold]
    fn make_room(&mut self) -> Result<()> {
        let (edges, more) = (self.listed() + self.ways_back.len(), EDGES_BETWEEN_MEMORY_CHECKS);
        let bytes = BYTES_AN_EDGE + 16 * self.options.along.len() as u64;
        self.options.ensure_fits(format_args!("a graph of {edges} edges or more"), [edges as u64, bytes])?;
        memory::grow(&mut self.sources, more)?;
        memory::grow(&mut self.targets, more)?;
        memory::grow(&mut self.along, more * self.options.along.len())?;
        memory::grow(&mut self.ways_back, if edges > self.sources.len() { more } else { 0 })?;
        Ok(each_cost_type!(&mut self.costs, costs => memory::grow(costs, more))?)
    }

    /// Moves each node to its new position.
    pub(crate) fn renumber(&mut self, positions: &[u32]) {
        if !positions.iter().zip(0..).all(|(&new, old)| new == old) {
            self.sources.iter_mut().chain(&mut self.targets).for_each(|node| *node = positions[*node as usize]);
        }
    }

    /// The nodes, where the edges so far have the numbers of these spellings at their ends.
    pub(crate) fn settle(&mut self, spellings: Spellings) -> Result<Names> {
        let (names, positions) = spellings.settle(self.options.matching)?;
        self.renumber(&positions);
        Ok(names)
    }

    /// Takes the ways back away if each is a two-way edge of its own, and says whether it did.
    pub(crate) fn drop_ways_back_that_are_listed(&mut self) -> bool {
        let ends = |&(edge, _): &(u32, Weight)| (self.sources[edge as usize], self.targets[edge as usize]);
        let runs_forward = |&(edge, _): &(u32, Weight)| self.costs.get(edge as usize).is_some();
        let mut two_way: Vec<(u32, u32)> = self.ways_back.iter().filter(|way| runs_forward(way)).map(ends).collect();
        two_way.sort_unstable();
        let are_listed =
            !two_way.is_empty() && two_way.iter().all(|&(from, to)| two_way.binary_search(&(to, from)).is_ok());
        if are_listed {
            self.ways_back.retain(|&(edge, _)| self.costs.get(edge as usize).is_none());
        }
        are_listed
    }

    /// For a file that lists every cell of a square matrix, or of its triangle.
    pub(crate) fn ensure_zeros_are_costs(&self, names: &Names) -> Result<()> {
        let edges = || self.sources.iter().zip(&self.targets).enumerate().filter(|(_, (from, to))| from != to);
        let cost = |edge| self.costs.get(edge).map_or(f64::INFINITY, |cost| cost.to_f64());
        let nodes = names.count();
        if self.options.zero_is_cost || !edges().any(|(edge, _)| cost(edge) == 0.0) {
            return Ok(());
        }
        let mut cells = memory::filled(nodes * nodes, f64::INFINITY)?;
        let cell = |from: u32, to: u32| from as usize * nodes + to as usize;
        // The mirror images first, so that they only fill gaps. One triangle's gaps are not for "no edge".
        if self.is_undirected() || !self.ways_back.is_empty() {
            edges().for_each(|(edge, (&from, &to))| cells[cell(to, from)] = cost(edge));
        }
        edges().for_each(|(edge, (&from, &to))| cells[cell(from, to)] = cost(edge));
        gaps::ensure_zeros_are_costs(&cells, names, self.options)
    }

    /// Completes the graph, and adds to the reader's `notes` what became of the edges.
    pub(crate) fn finish(mut self, format: Format, names: Names, mut notes: Vec<String>) -> Result<Graph> {
        let undirected = self.is_undirected();
        let mut back = self.costs_of_ways_back()?;
        if !self.trusts_negatives {
            gaps::ensure_no_negative_mark(back.iter().chain([&self.costs]), self.options)?;
        }
        if self.options.unweighted {
            back.iter_mut().chain([&mut self.costs]).for_each(gaps::count_edges);
        }
        let oddities = self.describe_oddities(back.as_ref());
        let repeats = self.settle_repeats(&mut back, &names)?;
        notes.push(format!("edges: {} listed, {}; {repeats}{oddities}", self.listed(), self.describe_direction()));

        let (edges, columns) = (self.listed(), self.options.along.len());
        let column = |column| memory::collected((0..edges).map(|edge| self.along[edge * columns + column]));
        let along = (0..columns).map(column).collect::<Result<_, _>>()?;
        let marks: Vec<bool> = back.iter().flat_map(|back| (0..edges).map(|edge| back.get(edge).is_some())).collect();
        let back = back.filter(|back| (0..edges).any(|edge| marks[edge] && back.get(edge) != self.costs.get(edge)));
        let two_way = match marks.contains(&true) {
            _ if undirected => TwoWay::All,
            true => TwoWay::Marked(marks),
            false => TwoWay::No,
        };
        let mut graph = cl_graph::Graph::from_edges(names.count(), self.sources, self.targets, self.costs)?;
        graph = graph.with_two_way(two_way)?.with_along(along)?.with_ends_only(&self.ends_only)?;
        if let Some(back) = back {
            graph = graph.with_backward_costs(back)?;
        }
        let mut graph = Graph::new(format, graph, names, notes, undirected);
        graph.along_names.clone_from(&self.options.along);
        Ok(graph)
    }

    /// A cost for each edge's way back, of the same type as the others, if only some have one.
    fn costs_of_ways_back(&mut self) -> Result<Option<Costs>> {
        if self.ways_back.is_empty() {
            return Ok(None);
        }
        let (mut back, mut ways) = (Costs::I64(memory::reserved(self.listed())?), self.ways_back.iter().peekable());
        for edge in 0..self.listed() as u32 {
            push(&mut back, ways.next_if(|way| way.0 == edge).map_or(Weight::NO_EDGE, |way| way.1))?;
        }
        if back.number_type() != self.costs.number_type() {
            make_floats(&mut back)?;
            make_floats(&mut self.costs)?;
        }
        if !self.is_undirected() {
            return Ok(Some(back));
        }
        // Both ways cost the less of the two.
        for &(edge, _) in &self.ways_back {
            let edge = edge as usize;
            match (&mut self.costs, &back) {
                (Costs::I64(costs), Costs::I64(back)) => costs[edge] = costs[edge].min(back[edge]),
                (Costs::F64(costs), Costs::F64(back)) => costs[edge] = costs[edge].min(back[edge]),
                _ => {}
            }
        }
        Ok(None)
    }

    /// Applies the rule for edges between the same nodes, and describes them.
    fn settle_repeats(&mut self, back: &mut Option<Costs>, names: &Names) -> Result<String> {
        let (rule, undirected) = (self.options.duplicates, self.is_undirected());
        // An entry that says "no edge" may cancel or contradict one before it. A closed way back is no entry.
        let counts = |&(from, to, way): &(u32, u32, Way)| {
            let cost = || self.costs.get(way as usize / 2);
            match rule {
                Duplicates::Min => from != to && cost().is_some(),
                _ if cost().is_none() && back.as_ref().is_some_and(|back| back.get(way as usize / 2).is_some()) => {
                    false
                }
                Duplicates::Last => true,
                Duplicates::Error => from != to || cost().is_some_and(|cost| cost.to_f64() < 0.0),
            }
        };
        let forward = self.sources.iter().zip(&self.targets).zip(0..).map(|((&from, &to), edge)| {
            if undirected && to < from { (to, from, 2 * edge) } else { (from, to, 2 * edge) }
        });
        let (mut count, mut replaced, mut first) = (0, Vec::new(), None);
        let found = |earlier: Way, later: Way| {
            count += 1;
            match rule {
                Duplicates::Min => {}
                Duplicates::Last => replaced.push(earlier as usize),
                Duplicates::Error => first = first.into_iter().chain([(later, earlier)]).min(),
            }
        };
        if let Some(back) = back.as_ref() {
            let both_ways = forward.flat_map(|way @ (from, to, number)| {
                let has_way_back = from != to && back.get(number as usize / 2).is_some();
                [counts(&way).then_some(way), has_way_back.then_some((to, from, number + 1))].into_iter().flatten()
            });
            repeats::for_each(names.count(), both_ways, found)?;
        } else {
            repeats::for_each(names.count(), forward.filter(counts), found)?;
        }
        if let Some((later, earlier)) = first {
            return Err(self.repeat_error(later as usize / 2, earlier as usize / 2));
        }
        for way in replaced {
            let column = back.as_mut().filter(|_| way % 2 == 1).unwrap_or(&mut self.costs);
            each_cost_type!(column, costs => costs[way / 2] = cl_graph::CostType::CLOSED);
        }
        let counting = if rule == Duplicates::Last { "last" } else { "cheapest" };
        Ok(if count == 0 { "none repeated".to_owned() } else { format!("{count} repeated (the {counting} counts)") })
    }

    fn repeat_error(&self, later: usize, earlier: usize) -> Error {
        let error = match self.lines[later].zip(self.lines[earlier]) {
            Some((line, first)) => Error::invalid(format!("this edge repeats the one on line {first}")).on_line(line),
            None => {
                let (from, to) = (self.sources[later], self.targets[later]);
                Error::invalid(format!("the edge from node {from} to node {to} is repeated"))
            }
        };
        error
            .remedy("to keep the cheapest", [Setting::Duplicates(Duplicates::Min)])
            .remedy("to keep the last", [Setting::Duplicates(Duplicates::Last)])
    }

    fn describe_direction(&self) -> String {
        match self.ways_back.len() {
            _ if self.symmetric => "undirected, as the file says".to_owned(),
            _ if self.options.undirected => "undirected".to_owned(),
            0 => "directed".to_owned(),
            count => format!("{count} with a way back"),
        }
    }

    /// The edges that no route takes.
    fn describe_oddities(&self, back: Option<&Costs>) -> String {
        let (mut loops, mut closed) = (0, 0);
        for (edge, (from, to)) in self.sources.iter().zip(&self.targets).enumerate() {
            match self.costs.get(edge).or_else(|| back?.get(edge)) {
                None => closed += 1,
                Some(cost) => loops += usize::from(from == to && cost.to_f64() >= 0.0),
            }
        }
        let loops = (loops > 0).then(|| format!("; {} from a node to itself ignored", counted(loops, "loop")));
        let closed = (closed > 0).then(|| format!("; {closed} with a weight that means \"no edge\""));
        loops.into_iter().chain(closed).collect()
    }
}

/// The first cost that is no integer turns all into floats.
#[inline(always)]
fn push(column: &mut Costs, cost: Weight) -> Result<()> {
    match (&mut *column, cost) {
        (Costs::F64(costs), cost) => costs.push(cost.to_f64()),
        (_, Weight::Integer(i64::MAX)) => return Err(largest_integer()),
        (Costs::I64(costs), Weight::Integer(cost)) => costs.push(cost),
        (Costs::I64(costs), Weight::Real(f64::INFINITY)) => costs.push(i64::MAX),
        _ => make_floats(column)?.push(cost.to_f64()),
    }
    Ok(())
}

#[cold]
fn make_floats(column: &mut Costs) -> Result<&mut Vec<f64>> {
    if let Costs::I64(costs) = column {
        *column = memory::collected(costs.iter().map(|&cost| cl_graph::CostType::to_float(cost)))?.into();
    }
    let Costs::F64(costs) = column else { unreachable!("a file's costs are i64 or f64") };
    Ok(costs)
}

#[cold]
fn largest_integer() -> Error {
    let cause = format!("i64 cannot hold the weight {}; write it with an exponent to have it rounded", i64::MAX);
    Error::invalid(cause).remedy("if it means \"no edge\"", [Setting::Missing(i64::MAX.to_string())])
}
