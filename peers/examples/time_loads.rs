//! Times betweenness and loads for `loads.py`: from edges in memory to a number for each edge, preparation included.
//!
//! Its arguments are a graph file, the numbers of origins and destinations, which are evenly spaced, and `betweenness`
//! or `loads`, of one trip for each pair. It prints the lesser of two times in seconds and the method, and then each
//! edge's number on a line of its own.

use std::error::Error;
use std::io::{BufWriter, Write, stdout};
use std::time::{Duration, Instant};

use cl_paths::{Demand, Network, Options, Query};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, file, origins, destinations, question] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: time_loads FILE ORIGINS DESTINATIONS betweenness|loads".into());
    };
    let graph = cl_graph_files::read(file, &cl_graph_files::Options::new())?;
    let spaced = |count: usize| Vec::from_iter((0..count).map(|index| index * (graph.nodes() / count)));
    let (sources, targets) = (spaced(origins.parse()?), spaced(destinations.parse()?));
    let query = Query::new().with_sources(&sources).with_targets(&targets).with_unrouted(true);
    let trips = (question == "loads").then(|| vec![1.0; sources.len() * targets.len()]);

    let (mut least, mut method, mut edges) = (Duration::MAX, String::new(), Vec::new());
    for _ in 0..2 {
        let started = Instant::now();
        let network = Network::from_graph(graph.as_graph().clone(), &Options::new())?;
        (method, edges) = match &trips {
            Some(trips) => {
                let loads = network.loads(Demand::Dense(trips), &query)?;
                (loads.approach().method.to_string(), loads.into_edges())
            }
            None => {
                let betweenness = network.betweenness(&query)?;
                (betweenness.approach().method.to_string(), betweenness.into_parts().1)
            }
        };
        least = least.min(started.elapsed());
    }
    let mut output = BufWriter::new(stdout().lock());
    writeln!(output, "{} {method}", least.as_secs_f64())?;
    edges.iter().try_for_each(|load| writeln!(output, "{load}"))?;
    Ok(output.flush()?)
}
