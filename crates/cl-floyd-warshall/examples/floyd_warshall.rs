//! The classic case: a complete graph of 256 nodes, checked against the textbook loop, with every route walked.

use cl_floyd_warshall::{Queue, shortest_paths};
use cl_verify::{Graph, paths, random, reference};

const NODES: usize = 256;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut weights = random::uniform(1, NODES * NODES, 0u32..200);
    weights.iter_mut().step_by(NODES + 1).for_each(|weight| *weight = 0);

    let queue = Queue::new()?;
    let solved = shortest_paths(&queue, &weights, NODES)?;

    let graph = Graph::from_matrix(&weights, NODES)?;
    if solved.distances() != reference::floyd_warshall(&graph)? {
        return Err("the distances differ from the reference".into());
    }
    paths::check_routes(&graph, solved.distances(), solved.predecessors().ok_or("there are no routes")?)?;

    println!("{NODES} nodes solved and verified on {}", queue.device().name());
    if let (Some(distance), Some(route)) = (solved.distance(0, NODES - 1), solved.route(0, NODES - 1)) {
        println!("the route {route:?} costs {distance}, and the direct edge {}", weights[NODES - 1]);
    }
    Ok(())
}
