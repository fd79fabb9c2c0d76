//! The references for add, transpose and shortest paths.

use cl_verify::reference::{Transpose, add, bellman_ford, dijkstra, floyd_warshall, transpose};
use cl_verify::{Error, Graph, Scalar, Weight, bf16, convert, f16, random};
use proptest::prelude::*;

#[test]
fn add_wraps_integers_and_rounds_floats_once() {
    fn check<T: Scalar>() {
        let [a, b] = [1, 2].map(|seed| random::uniform(seed, 2000, T::nearest(-50.0)..T::nearest(50.0)));
        let rounded_once: Vec<T> = a.iter().zip(&b).map(|(a, b)| T::nearest(a.as_f64() + b.as_f64())).collect();
        assert_eq!(add(&a, &b), Ok(rounded_once));
    }
    check::<f16>();
    check::<bf16>();
    check::<f32>();
    check::<f64>();
    check::<i8>();
    assert_eq!(add(&[i64::MAX, -1], &[1, i64::MIN]), Ok(vec![i64::MIN, i64::MAX]));
    assert!(add(&[1], &[]).is_err());
}

#[test]
fn transpose_moves_each_element_and_nothing_else() {
    let (batch, rows, columns) = (3, 4, 5);
    let input: Vec<_> = (0..batch * 40).map(|at| (at / 40, at % 40 / 7, at % 40 % 7)).collect();
    let mut output = vec![(9, 9, 9); batch * 33];
    let layout = Transpose::new(rows, columns).with_batch(batch).with_row_strides(7, 6).with_batch_strides(40, 33);
    layout.apply(&input, &mut output).unwrap();
    for (at, &element) in output.iter().enumerate() {
        let (matrix, column, row) = (at / 33, at % 33 / 6, at % 33 % 6);
        assert_eq!(element, if row < rows && column < columns { (matrix, row, column) } else { (9, 9, 9) });
    }
    assert_eq!(transpose::<u8>(&[], usize::MAX, 0), Ok(vec![]));
}

#[test]
fn transpose_refuses_overlap_and_short_slices() {
    let apply = |layout: Transpose| layout.apply(&[0; 10], &mut [0; 10]).map_err(|error| error.to_string());
    assert_eq!(apply(Transpose::new(2, 5).with_row_strides(5, 2)), Ok(()));
    assert!(apply(Transpose::new(2, 5).with_row_strides(5, 1)).unwrap_err().contains("output has a stride of 1"));
    assert!(apply(Transpose::new(2, 5).with_batch(2)).unwrap_err().contains("input has 10 elements, but needs 20"));
    assert!(apply(Transpose::new(2, 2).with_batch(2).with_batch_strides(4, 3)).is_err());
    assert!(apply(Transpose::new(usize::MAX, 2)).unwrap_err().contains("too large"));
}

fn graph<W: Weight>(nodes: usize, edges: &[(usize, usize, W)]) -> Graph<'static, W> {
    Graph::from_edges(nodes, edges.iter().copied()).unwrap()
}

/// The distances from node 0, on which Floyd-Warshall and Bellman-Ford must agree.
fn first_row<W: Weight>(nodes: usize, edges: &[(usize, usize, W)]) -> Result<Vec<W>, Error> {
    let graph = graph(nodes, edges);
    let row = floyd_warshall(&graph).map(|distances| distances[..nodes].to_vec());
    assert_eq!(row, bellman_ford(&graph, 0));
    row
}

#[test]
fn the_textbook_graph_of_cormen() {
    fn check<W: Weight>() {
        let edges =
            [(1, 2, 3), (1, 3, 8), (1, 5, -4), (2, 4, 1), (2, 5, 7), (3, 2, 4), (4, 1, 2), (4, 3, -5), (5, 4, 6)];
        let edges = edges.map(|(from, to, weight)| (from - 1, to - 1, W::nearest(weight.into())));
        let rows = [[0, 1, -3, 2, -4], [3, 0, -4, 1, -1], [7, 4, 0, 5, 3], [2, -1, -5, 0, -2], [8, 5, 1, 6, 0]];
        assert_eq!(floyd_warshall(&graph(5, &edges)), Ok(convert(rows.as_flattened())));
    }
    check::<i32>();
    check::<i64>();
    check::<f32>();
    check::<f64>();
}

#[test]
fn weights_mean_what_they_say() {
    assert_eq!(first_row(3, &[(0, 1, 0u16), (1, 2, 2), (0, 2, 9)]), Ok(vec![0, 0, 2]));
    assert_eq!(first_row(2, &[(0, 1, 9u32), (0, 1, 4), (0, 1, 7), (0, 0, 3)]), Ok(vec![0, 4]));
    assert_eq!(first_row(3, &[(1, 2, -7)]), Ok(vec![0, i32::MAX, i32::MAX]));
    assert_eq!(first_row(3, &[(0, 1, 16_777_216u32), (1, 2, 1)]), Ok(vec![0, 16_777_216, 16_777_217]));
    assert_eq!(floyd_warshall(&Graph::<u32>::from_matrix(&[], 0).unwrap()), Ok(vec![]));
}

#[test]
fn only_a_shortest_path_can_overflow() {
    fn check<W: Weight>(large: W) {
        let one = W::nearest(1.0);
        assert_eq!(first_row(3, &[(0, 1, large), (1, 2, large)]), Err(Error::Overflow { index: 2 }));
        let detour = [(0, 1, large), (1, 3, large), (0, 2, one), (2, 3, one)];
        assert_eq!(first_row(4, &detour).unwrap()[3], W::nearest(2.0));
    }
    check(40_000u16);
    check(u32::MAX - 1);
    check(u64::MAX - 1);
    check(i32::MAX - 1);
    check(i64::MAX - 1);
    check(f32::MAX);
    check(f64::MAX);
    assert_eq!(first_row(3, &[(0, 1, u32::MAX - 1), (1, 2, 1)]), Err(Error::Overflow { index: 2 }));
    assert_eq!(first_row(3, &[(0, 1, i64::MIN), (1, 2, -1)]), Err(Error::Overflow { index: 2 }));
    assert_eq!(first_row(3, &[(0, 1, f32::MIN), (1, 2, f32::MIN)]), Err(Error::Overflow { index: 2 }));
}

#[test]
fn a_negative_cycle_is_named_by_a_node_on_it() {
    let cycle = graph(5, &[(0, 1, 5), (1, 2, 1), (2, 3, -3), (3, 1, 1), (3, 4, 1)]);
    for result in [floyd_warshall(&cycle), bellman_ford(&cycle, 0)] {
        assert!(matches!(result, Err(Error::NegativeCycle { node: 1..=3 })), "{result:?}");
    }
    assert_eq!(first_row(1, &[(0, 0, -1)]), Err(Error::NegativeCycle { node: 0 }));
    let by_rounding = graph(3, &[(0, 1, -0.1), (1, 2, -0.2), (2, 0, 0.3)]);
    assert!(matches!(floyd_warshall(&by_rounding), Err(Error::NegativeCycle { .. })));
    assert!(matches!(
        floyd_warshall(&Graph::from_matrix(&[i64::MIN; 900], 30).unwrap()),
        Err(Error::NegativeCycle { .. })
    ));
}

#[test]
fn bad_graphs_are_refused() {
    assert!(Graph::from_matrix(&[0u32; 5], 2).is_err() && Graph::from_edges(2, [(0, 2, 1)]).is_err());
    for weight in [f32::NAN, f32::NEG_INFINITY] {
        assert!(Graph::from_matrix(&[0.0, weight, 1.0, 0.0], 2).unwrap_err().to_string().contains("from 0 to 1"));
    }
    assert!(dijkstra(&graph(2, &[(0, 1, -1)]), 0).is_err() && bellman_ford(&graph(2, &[(0, 1, 1)]), 2).is_err());
    assert!(floyd_warshall(&graph::<u32>(1 << 31, &[])).is_err());
}

#[test]
fn floats_follow_the_triple_loop_bit_for_bit() {
    let n = 40;
    let mut d = random::uniform(1, n * n, 0.0f32..1.0).iter().map(|weight| weight.powi(4)).collect::<Vec<_>>();
    let distances = floyd_warshall(&Graph::from_matrix(&d, n).unwrap()).unwrap();
    d.iter_mut().step_by(n + 1).for_each(|diagonal| *diagonal = 0.0);
    for (k, i, j) in (0..n * n * n).map(|step| (step / (n * n), step / n % n, step % n)) {
        d[i * n + j] = d[i * n + j].min(d[i * n + k] + d[k * n + j]);
    }
    assert_eq!(distances, d);
}

proptest! {
    #![proptest_config(crate::seeded(100))]

    #[test]
    fn the_three_methods_agree(seed: u64, n in 1usize..20, sparseness in 10i32..100) {
        let weights = random::uniform(seed, n * n, 0..sparseness);
        let weights: Vec<i32> = weights.into_iter().map(|weight| if weight < 10 { weight } else { i32::MAX }).collect();
        let plain = Graph::from_matrix(&weights, n).unwrap();
        // Potentials make edges negative, and leave every cycle's total as it is.
        let potential = random::uniform(!seed, n, 0..50);
        let edges = (0..n * n).filter(|&at| weights[at] != i32::MAX).map(|at| (at / n, at % n, weights[at]));
        let shifted = Graph::from_edges(n, edges.map(|(a, b, w)| (a, b, w + potential[a] - potential[b]))).unwrap();
        let (plain_rows, shifted_rows) = (floyd_warshall(&plain).unwrap(), floyd_warshall(&shifted).unwrap());
        for source in 0..n {
            prop_assert_eq!(&dijkstra(&plain, source).unwrap(), &plain_rows[source * n..][..n]);
            prop_assert_eq!(&bellman_ford(&shifted, source).unwrap(), &shifted_rows[source * n..][..n]);
        }
    }
}
