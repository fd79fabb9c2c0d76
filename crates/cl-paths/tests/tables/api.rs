//! Refusals, progress, cancelling and sharing.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::Duration;

use cl_paths::{Edge, Error, Graph, Method, Network, Options, Place, Progress, Query, Queue, Table};

use crate::graphs::{self, Dice};
use crate::{all_ways, edges};

fn streets(nodes: usize) -> Vec<Edge<i64>> {
    graphs::with_costs(&mut Dice::new(1), &graphs::both_ways(graphs::grid(nodes, 25)), 100)
}

#[test]
fn no_nodes_no_origins_and_no_destinations_are_legal() {
    for way in all_ways() {
        let empty = way.network::<u32>(0, &[], Options::new()).unwrap();
        assert_eq!(empty.table::<f64>(&way.query().with_predecessors(true)).unwrap().rows(), 0, "{way:?}");
        assert_eq!((empty.statistics(&way.query()).unwrap().0, empty.nearest(&way.query()).unwrap()), (vec![], vec![]));

        let network = way.network(2, &[Edge::new(0, 1, 1)], Options::new()).unwrap();
        let no_columns: Table<i32> = network.table(&way.query().with_targets(&[])).unwrap();
        assert_eq!((no_columns.rows(), no_columns.columns()), (2, 0));
        assert_eq!([no_columns.row(1), no_columns.row(2)], [Some(&[][..]), None]);
        assert_eq!(network.statistics(&way.query().with_targets(&[])).unwrap().0[0].longest, None);
        network.for_each_block::<i32, Error>(&way.query().with_sources(&[]), |_| panic!("there are no rows")).unwrap();
        assert_eq!(network.nearest(&way.query().with_sources(&[])).unwrap(), [None, None]);
    }
}

#[test]
fn bad_arguments_are_errors() {
    let (graph, query) = (edges(&[(0, 1, 1)]), Query::new());
    let with = |options: Options<'_>| Network::new(2, Graph::Edges(&graph), &options).map(drop);
    let network = Network::from_edges(2, &graph).unwrap();
    let outcomes = [
        Network::from_edges(1, &graph).map(drop),
        Network::from_edges(usize::MAX, &graph).map(drop),
        Network::from_matrix(2, &[0, 1, 2]).map(drop),
        with(Options::new().with_ends_only(&[2])),
        with(Options::new().with_threads(0)),
        with(Options::new().with_variant("fastest")),
        network.table::<i32>(&query.with_sources(&[2])).map(drop),
        network.table::<i32>(&query.with_limit(f64::NAN)).map(drop),
        network.table::<i32>(&query.with_method(Method::Dijkstra).with_place(Place::Device)).map(drop),
        network.statistics(&query.with_targets(&[usize::MAX])).map(drop),
        network.route(0, 2).map(drop),
        network.fill(&query, &mut [0; 3]).map(drop),
        network.for_each_block::<i32, _>(&query.with_block_rows(0), |_| Ok(())).map(drop),
    ];
    for (index, outcome) in outcomes.into_iter().enumerate() {
        assert!(matches!(outcome, Err(Error::InvalidInput(_))), "{index}: {outcome:?}");
    }
    assert_eq!(network.cost(0, 2), None);
}

#[test]
fn what_cannot_fit_is_refused_before_any_work_with_what_would() {
    let network = Network::new(2000, Graph::Edges(&streets(2000)), &Options::new().with_memory(4 << 20)).unwrap();
    let no_work = |_: Progress| -> ControlFlow<()> { panic!("work began") };
    let refusal = network.table::<f64>(&Query::new().with_progress(&no_work)).unwrap_err().to_string();
    assert!(
        refusal.starts_with("a table of 2000 x 2000 needs 30.7 MiB, and there is 4.0 MiB; at most 260 rows"),
        "{refusal}"
    );
    let forced = Query::new().with_method(Method::FloydWarshall).with_place(Place::Host).with_progress(&no_work);
    assert!(network.statistics(&forced).unwrap_err().to_string().contains("at most 1448 fit"));

    let mut rows = 0;
    let streamed = network.for_each_block(&Query::new(), |block: &Table<f64>| {
        assert!(size_of_val(block.distances()) <= 1 << 19);
        rows += block.rows();
        Ok::<(), Error>(())
    });
    assert_eq!((streamed.map(drop), rows), (Ok(()), 2000));
}

#[test]
fn progress_rises_to_one_and_a_cancelled_network_still_works() {
    let graph = streets(600);
    let expected: Table<u32> = Network::from_edges(600, &graph).unwrap().table(&Query::new()).unwrap();
    for way in all_ways() {
        let reports = Mutex::new(Vec::new());
        let note = |progress: Progress| {
            reports.lock().unwrap().push(progress);
            ControlFlow::Continue(())
        };
        way.network(600, &graph, Options::new()).unwrap().table::<u32>(&way.query().with_progress(&note)).unwrap();
        let reports = reports.into_inner().unwrap();
        assert!(reports.len() > 2 && reports.is_sorted_by_key(|report| report.done), "{way:?}: {reports:?}");
        assert_eq!(reports.last().map(|last| (last.done, last.time_left)), Some((1.0, Some(Duration::ZERO))));

        let network = way.network(600, &graph, Options::new()).unwrap();
        for stop_at in [0.0, 0.3] {
            let stop = |progress: Progress| {
                if progress.done < stop_at { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            assert_eq!(network.table::<u32>(&way.query().with_progress(&stop)), Err(Error::Cancelled));
        }
        let stopped =
            network.for_each_block::<u32, Box<dyn std::error::Error>>(&way.query(), |_| Err("disk full".into()));
        assert_eq!(stopped.unwrap_err().to_string(), "disk full");
        let mut filled = vec![0u32; 600 * 600];
        network.fill(&way.query(), &mut filled).unwrap();
        assert_eq!(filled, expected.distances());
    }
}

#[test]
fn one_thread_means_the_callers() {
    let network = Network::new(2000, Graph::Edges(&streets(2000)), &Options::new().with_threads(1)).unwrap();
    let caller = std::thread::current().id();
    let check = |_: Progress| {
        if std::thread::current().id() == caller { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    for method in [Method::Dijkstra, Method::Elimination] {
        network.statistics(&Query::new().with_method(method).with_progress(&check)).unwrap();
    }
}

#[test]
fn threads_share_a_network_whatever_their_methods() {
    let graph = streets(500);
    let expected: Table<u32> = Network::from_edges(500, &graph).unwrap().table(&Query::new()).unwrap();
    let network = Network::from_edges(500, &graph).unwrap();
    std::thread::scope(|scope| {
        for way in all_ways() {
            let (network, expected) = (&network, &expected);
            scope.spawn(move || {
                assert_eq!(network.table::<u32>(&way.query()).unwrap().distances(), expected.distances())
            });
        }
    });
}

#[test]
fn a_device_that_is_too_small_gets_smaller_batches_the_plain_kernel_or_no_work() {
    let graph = streets(700);
    let expected: Table<u32> = Network::from_edges(700, &graph).unwrap().table(&Query::new()).unwrap();
    let solve = |max_allocation, query: Query<'_>| {
        let queue = Queue::new()
            .unwrap()
            .with_limits(|limits| (limits.max_allocation, limits.local_memory) = (max_allocation, 2048));
        Network::new(700, Graph::Edges(&graph), &Options::new().with_queue(queue)).unwrap().table::<u32>(&query)
    };
    let forced = Query::new().with_method(Method::Elimination).with_place(Place::Device);
    let table = solve(4 << 20, forced).unwrap();
    assert_eq!(table.distances(), expected.distances());
    if Queue::new().unwrap().limits().max_work_group_size >= 64 {
        assert_eq!((table.approach().variant, table.approach().fallbacks.len()), (Some("plain"), 1));
    }
    assert!(matches!(solve(1024, forced), Err(Error::Device(_))));
    assert_eq!(solve(1024, Query::new().with_method(Method::FloydWarshall)).unwrap().distances(), expected.distances());
}
