//! The solver against cl-verify's references, on a real device.

mod api;
mod cycles;
mod graphs;
mod hard_inputs;
mod properties;

use cl_floyd_warshall::{Buffer, Error, Graph, Plan, Queue, ShortestPaths, Spec};
use cl_verify::guard::Guarded;
use cl_verify::{paths, reference};
use proptest::test_runner::{Config, RngSeed};

trait Weight: cl_floyd_warshall::Weight + cl_verify::Weight {}

impl<T: cl_floyd_warshall::Weight + cl_verify::Weight> Weight for T {}

fn queue() -> Queue {
    Queue::new().expect("these tests need an OpenCL device")
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(4), failure_persistence: None, max_shrink_iters: 20, ..Config::default() }
}

/// A plan with routes for each variant that the device can run. To save builds, only some types get small tiles, which
/// are the same source as large ones, and the plain kernel, whose arithmetic the others have too.
fn plans<T: Weight>(queue: &Queue, nodes: usize) -> Vec<Plan<T>> {
    let spec = Spec::new(nodes).with_routes(true);
    let mut names = Plan::<T>::variants(queue, &spec);
    names.retain(|&name| name != "small-tiles" || ["u16", "i32", "f64"].contains(&T::NAME));
    names.retain(|&name| name != "plain" || ["i32", "f32"].contains(&T::NAME));
    assert!(!names.is_empty());
    names.into_iter().map(|name| Plan::with_variant(queue, &spec, name).unwrap()).collect()
}

/// The same graph on the default plan.
fn solve<T: Weight>(graph: Graph<'_, T>, nodes: usize) -> Result<ShortestPaths<T>, Error> {
    Plan::new(&queue(), &Spec::new(nodes).with_routes(true))?.run(graph)
}

/// Solves on the device, in views at odd offsets, and checks that nothing around them was written.
fn solve_guarded<T: Weight>(queue: &Queue, plan: &Plan<T>, weights: &[T]) -> Result<(Vec<T>, Vec<u32>), Error> {
    let (mut matrix, mut predecessors) = (Guarded::input(weights, 37), Guarded::<u32>::output(weights.len(), 21));
    let mut on_device = (Buffer::from_slice(queue, matrix.whole())?, Buffer::from_slice(queue, predecessors.whole())?);
    let views = (on_device.0.view_mut(matrix.range())?, on_device.1.view_mut(predecessors.range())?);
    let solved = plan.enqueue_with_routes(views.0, views.1)?.wait();
    on_device.0.read(matrix.whole_mut())?;
    on_device.1.read(predecessors.whole_mut())?;
    matrix.check().unwrap();
    predecessors.check().unwrap();
    solved.map(|_| (matrix.inner().to_vec(), predecessors.inner().to_vec()))
}

/// Holds every variant against the textbook loop: the same bits and valid routes, or the same kind of error.
/// Returns whether the graph had a solution.
#[track_caller]
fn check_variants<T: Weight>(weights: &[T], nodes: usize) -> bool {
    let (queue, graph) = (queue(), cl_verify::Graph::from_matrix(weights, nodes).unwrap());
    let expected = reference::floyd_warshall(&graph);
    let in_range = |distances: &[T]| distances.iter().all(|cell| *cell == T::NO_EDGE || T::RANGE.contains(cell));
    for plan in plans::<T>(&queue, nodes) {
        let context = format!("{} on {nodes} nodes of {}", plan.variant(), std::any::type_name::<T>());
        match (solve_guarded(&queue, &plan, weights), &expected) {
            (Ok((distances, predecessors)), Ok(expected)) => {
                let differs = |&at: &usize| bytemuck::bytes_of(&distances[at]) != bytemuck::bytes_of(&expected[at]);
                if let Some(at) = (0..expected.len()).find(differs) {
                    panic!("{context}: cell {:?} is {}, not {}", (at / nodes, at % nodes), distances[at], expected[at]);
                }
                paths::check_routes(&graph, &distances, &predecessors)
                    .unwrap_or_else(|error| panic!("{context}: {error}"));
            }
            (Err(Error::Overflow { .. }), Ok(expected)) if !in_range(expected) => {}
            (Err(Error::Overflow { .. }), Err(cl_verify::Error::Overflow { .. }))
            | (Err(Error::NegativeCycleThrough { .. }), Err(cl_verify::Error::NegativeCycle { .. })) => {}
            (actual, expected) => panic!("{context}: {:?}, not {:?}", actual.map(drop), expected.as_ref().map(drop)),
        }
    }
    expected.is_ok_and(|expected| in_range(&expected))
}
