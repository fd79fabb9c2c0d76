//! Edges keep their numbers, and a column of the wrong shape is refused.

use cl_graph::{Error, Graph, Total, TwoWay};

/// Parallel edges, a loop and a closed edge. Only the last is two-way.
fn roads() -> Graph {
    let graph = Graph::from_edges(3, vec![1, 0, 0, 2, 1], vec![2, 1, 1, 2, 0], vec![u32::MAX, 4, 3, 0, 7]).unwrap();
    graph.with_two_way(TwoWay::Marked(vec![false, false, false, false, true])).unwrap()
}

/// The end, the edge and the cost of each step from a node.
fn steps(graph: &Graph, node: u32) -> Vec<(u32, usize, Option<f64>)> {
    let adjacency = graph.adjacency().unwrap().unwrap();
    adjacency.edges_from(node).map(|(to, step)| (to, step.edge(), graph.cost_of(step).map(Total::to_f64))).collect()
}

#[test]
fn every_edge_keeps_its_number_through_new_costs_and_reversal() {
    let graph = roads().with_backward_costs(vec![0.0, 0.0, 0.0, 0.0, 9.5]).unwrap();
    assert_eq!(steps(&graph, 0), [(1, 1, Some(4.0)), (1, 2, Some(3.0)), (1, 4, Some(9.5))]);
    assert_eq!(steps(&graph, 1), [(2, 0, None), (0, 4, Some(7.0))]);
    assert_eq!(steps(&graph.reversed().unwrap(), 0), [(1, 4, Some(7.0))]);
    let reopened = graph.with_costs(vec![1, 2, 3, 4, 5]).unwrap();
    assert_eq!(steps(&reopened, 1), [(2, 0, Some(1.0)), (0, 4, Some(5.0))]);
    assert_eq!(steps(&reopened, 0)[2], (1, 4, Some(5.0)));
}

#[test]
fn edges_in_order_of_source_are_listed_as_any_others() {
    let graph = Graph::from_edges(5, vec![1, 1, 3], vec![4, 0, 3], vec![7, 8, 9]).unwrap();
    let lists = [vec![], vec![(4, 0, Some(7.0)), (0, 1, Some(8.0))], vec![], vec![(3, 2, Some(9.0))], vec![]];
    assert_eq!([0, 1, 2, 3, 4].map(|node| steps(&graph, node)), lists);
}

#[test]
fn a_reversed_matrix_is_transposed() {
    const SIDE: usize = 70;
    let cells: Vec<f64> = (0..SIDE * SIDE).map(|cell| cell as f64).collect();
    let graph = Graph::from_matrix(SIDE, &cells[..]).unwrap().with_along(vec![cells]).unwrap().reversed().unwrap();
    for edge in 0..graph.edges() {
        let (from, to) = graph.ends_of(edge).unwrap();
        let given = f64::from(to) * SIDE as f64 + f64::from(from);
        assert_eq!((graph.costs().get(edge), graph.along()[0][edge]), (Some(Total::Float(given)), given));
    }
}

#[test]
fn a_wrong_shape_is_refused_with_its_row() {
    let refusals = [
        (Graph::from_edges(2, vec![0, 1], vec![1, 2], vec![1, 1]), "(edge 1)"),
        (Graph::from_edges(2, vec![0], vec![1, 0], vec![1, 1]), "1 sources and 2 targets for 2 costs"),
        (Graph::from_matrix(2, vec![0, 1, 2]), "3 cells"),
        (
            Graph::from_matrix(1, vec![0]).unwrap().with_two_way(TwoWay::All).unwrap().with_backward_costs(vec![0]),
            "a cell for each way",
        ),
        (roads().with_costs(vec![1.0]), "1 costs for 5 edges"),
        (roads().with_along(vec![vec![0.0; 5], vec![]]), "0 second costs for 5 edges"),
        (roads().with_two_way(TwoWay::No).unwrap().with_backward_costs(vec![1; 5]), "only two-way edges"),
        (roads().with_ends_only(&[0, 3]), "no node 3 in a graph of 3 nodes (ends-only node 1)"),
    ];
    for (outcome, words) in refusals {
        assert!(matches!(&outcome, Err(Error::InvalidInput(message)) if message.contains(words)), "{outcome:?}");
    }
}
