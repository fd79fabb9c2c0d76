//! Closeness and harmonic centrality, by every method, against the reference's distances.

use std::ops::ControlFlow;

use cl_paths::{Error, Network, Options, Progress, Query};
use cl_verify::{Tolerance, assert_close};

use crate::cases::for_cases;
use crate::graphs::{self, Dice};
use crate::{ON_HOST, edges};

#[test]
fn both_are_sums_over_the_distinct_destinations_in_reach() {
    for_cases(|way, dice, case| {
        let (answers, network) = (case.answers(), case.fresh(way));
        let (sources, mut targets) = (dice.list(12, case.nodes), dice.list(9, case.nodes));
        let listed = targets.clone();
        let mut query = case.query(way).with_sources(&sources).with_targets(&listed);
        if dice.below(2) == 0 {
            (query, targets) = (case.query(way).with_sources(&sources), (0..case.nodes).collect());
        }
        targets.sort_unstable();
        targets.dedup();

        let mut has_negative_cost = false;
        network.for_each_edge(|_, _, cost, _| has_negative_cost |= cost.to_f64() < 0.0);
        let found = [network.closeness(&query), network.harmonic(&query)];
        if has_negative_cost {
            return assert!(found.iter().all(|found| matches!(found, Err(Error::InvalidInput(_)))), "{found:?}");
        }

        let (mut closeness, mut harmonic) = (Vec::new(), Vec::new());
        for &from in &sources {
            let others = targets.iter().filter(|&&to| to != from).filter_map(|&to| answers[from][to].as_ref());
            let distances = Vec::from_iter(others.map(|sums| case.unit.of(sums[0])));
            let total: f64 = distances.iter().sum();
            closeness.push(if total > 0.0 { distances.len() as f64 / total } else { 0.0 });
            harmonic.push(distances.iter().filter(|&&distance| distance > 0.0).map(|distance| 1.0 / distance).sum());
        }
        for (found, expected) in found.into_iter().zip([closeness, harmonic]) {
            assert_close(found.unwrap().values(), &expected, Tolerance::relative(1e-13));
        }
    });
}

#[test]
fn the_bits_do_not_depend_on_the_threads() {
    let dice = &mut Dice::new(1);
    let edges = graphs::with_costs(dice, &graphs::both_ways(graphs::grid(900, 30)), 1000);
    let (edges, few) = (graphs::converted(&edges, |cost| cost as f64 / 7.0), dice.list(20, 900));
    for way in ON_HOST {
        for query in [way.query(), way.query().with_limit(300), way.query().with_targets(&few)] {
            let [one, two] = [1, 2].map(|threads| {
                let network = way.network(900, &edges, Options::new().with_threads(threads)).unwrap();
                [network.closeness(&query), network.harmonic(&query)].map(|found| found.unwrap().into_values()).concat()
            });
            assert_close(&two, &one, Tolerance::bitwise());
        }
    }
}

#[test]
fn a_wrong_destination_and_cancelling_are_errors() {
    let network = Network::from_edges(3, &edges(&[(0, 1, 1), (1, 2, 1)])).unwrap();
    let stop = |_: Progress| ControlFlow::Break(());
    for ask in [Network::closeness, Network::harmonic] {
        assert!(ask(&network, &Query::new().with_targets(&[0, 1, 3])).unwrap_err().to_string().contains("no node 3"));
        assert_eq!(ask(&network, &Query::new().with_progress(&stop)), Err(Error::Cancelled));
        assert_eq!(ask(&network, &Query::new().with_targets(&[])).unwrap().values(), [0.0; 3]);
    }
}
