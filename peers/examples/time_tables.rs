//! Times one table for `tables.py`: from edges in memory to `f64` distances in memory, preparation included.
//!
//! Its arguments are a graph file and the numbers of origins and destinations, which are evenly spaced. It prints the
//! least of three times in seconds, the method, and the sum of the first row's finite distances.

use std::error::Error;
use std::time::{Duration, Instant};

use cl_paths::{Edge, Network, Query, Table};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, file, origins, destinations] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: time_tables FILE ORIGINS DESTINATIONS".into());
    };
    let graph = cl_graph_files::read(file, &cl_graph_files::Options::new())?;
    let nodes = graph.nodes();
    let leaving = |from| graph.edges_from(from).map(move |(to, cost)| Edge::new(from as u32, to as u32, cost.to_f64()));
    let edges: Vec<_> = (0..nodes).flat_map(leaving).collect();
    let spaced = |count: usize| Vec::from_iter((0..count).map(|index| index * (nodes / count)));
    let (sources, targets) = (spaced(origins.parse()?), spaced(destinations.parse()?));

    let (mut least, mut answer) = (Duration::MAX, String::new());
    for _ in 0..3 {
        let started = Instant::now();
        let network = Network::from_edges(nodes, &edges)?;
        let table: Table<f64> = network.table(&Query::new().with_sources(&sources).with_targets(&targets))?;
        least = least.min(started.elapsed());
        let first_row: f64 = (0..targets.len()).filter_map(|column| table.distance(0, column)).sum();
        answer = format!("{} {first_row}", table.approach().method);
    }
    println!("{} {answer}", least.as_secs_f64());
    Ok(())
}
