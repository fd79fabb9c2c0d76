//! The search for a negative cycle on the host.

use cl_floyd_warshall::{Edge, Error, Graph, NegativeCycle, Total};
use cl_verify::reference;
use proptest::prelude::*;

use crate::{Weight, graphs, seeded};

fn ring<T: Copy>(weights: &[T]) -> Vec<Edge<T>> {
    (0..).zip(weights).map(|(from, &weight)| Edge::new(from, (from + 1) % weights.len() as u32, weight)).collect()
}

/// Whether the ring is found as it is, and whether within rounding.
fn verdicts<T: Weight>(weights: &[T]) -> [bool; 2] {
    let edges = ring(weights);
    [NegativeCycle::find, NegativeCycle::find_within_rounding]
        .map(|find| find(Graph::Edges(&edges), weights.len()).unwrap().is_some())
}

#[test]
fn only_what_rounding_explains_is_discounted() {
    assert_eq!(verdicts(&[-0.1, -0.2, 0.3]), [true, true]);
    assert_eq!(verdicts(&[0.1, 0.2, -0.3]), [false, true]);
    assert_eq!(verdicts(&[0.1, 0.2, -0.299_999_999_999]), [false, false]);
    assert_eq!(verdicts(&[1.0, -1.0 + f32::EPSILON]), [false, true]);
    assert_eq!(verdicts(&[1.0, -0.9999f32]), [false, false]);
    assert_eq!(verdicts(&[0.0, -0.0]), [false, false]);
    assert_eq!(verdicts(&[i64::MAX - 1, 1 - i64::MAX]), [false, false]);
    assert_eq!(verdicts(&[i64::MAX - 1, -i64::MAX]), [true, true]);
}

#[test]
fn floats_of_any_size_are_summed_without_rounding() {
    for size in [5e-324, f64::MIN_POSITIVE, 0.1, 1e300, f64::MAX.next_down()] {
        assert!(!verdicts(&[size, -size])[0] && verdicts(&[size, -size.next_up()])[0], "{size}");
    }
    let undercut = [Edge::new(2, 0, -0.1), Edge::new(0, 1, -100.0), Edge::new(1, 0, 100.0)];
    assert_eq!(NegativeCycle::find(Graph::Edges(&undercut), 3), Ok(None));
    let dwarfed = [ring(&[1e-9, -2e-9]), vec![Edge::new(2, 0, -1e300), Edge::new(0, 2, f64::MAX)]].concat();
    assert_eq!(NegativeCycle::find(Graph::Edges(&dwarfed), 3).unwrap().unwrap().nodes(), [0, 1]);
}

#[test]
fn bad_graphs_are_refused_and_empty_ones_have_no_cycle() {
    let invalid = NegativeCycle::find(Graph::Matrix(&[0.0, 1.0, f32::NAN, 0.0]), 2);
    assert!(matches!(invalid, Err(Error::InvalidWeight { from: 1, to: 0, .. })));
    assert!(NegativeCycle::find(Graph::Matrix(&[-1; 3]), 2).is_err());
    assert!(NegativeCycle::find(Graph::Edges(&ring(&[-1; 3])), 2).is_err());
    assert!(NegativeCycle::find(Graph::Edges(&ring(&[-1; 3])), usize::MAX).is_err());
    assert_eq!(NegativeCycle::find_within_rounding::<f64>(Graph::Matrix(&[]), 0), Ok(None));
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_verdict_is_the_textbooks(edges in prop::collection::vec((0..12u32, 0..12u32, -6..20i32), 0..40)) {
        let mut matrix = vec![i32::MAX; 144];
        for &(from, to, weight) in &edges {
            let cell = &mut matrix[(from * 12 + to) as usize];
            *cell = weight.min(*cell);
        }
        let has_cycle = reference::floyd_warshall(&cl_verify::Graph::from_matrix(&matrix, 12).unwrap()).is_err();
        let repeated: Vec<_> = edges.iter().map(|&(from, to, weight)| Edge::new(from, to, weight)).collect();
        let eighth = |edge: &Edge<i32>| Edge::new(edge.from, edge.to, edge.weight as f32 / 8.0);
        let eighths: Vec<_> = graphs::edges(&matrix, 12).iter().map(eighth).collect();
        prop_assert_eq!(NegativeCycle::find(Graph::Edges(&eighths), 12)?.is_some(), has_cycle);

        for graph in [Graph::Matrix(&matrix), Graph::Edges(&repeated)] {
            let found = NegativeCycle::find(graph, 12)?;
            prop_assert_eq!(found.is_some(), has_cycle);
            let Some(cycle) = found else { continue };
            let legs = cycle.nodes().iter().zip(cycle.nodes().iter().cycle().skip(1));
            let total: i128 = legs.map(|(from, to)| i128::from(matrix[from * 12 + to])).sum();
            prop_assert!(total < 0 && cycle.total() == Total::Integer(total));
        }
    }
}
