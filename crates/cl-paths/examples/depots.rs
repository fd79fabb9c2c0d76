//! The travel times from three depots to five customers on a made-up grid of 90,000 junctions, checked by a search.

use cl_paths::{Edge, Method, Network, Query, Table};
use cl_verify::{Tolerance, assert_close, random};

const SIDE: u32 = 300;

fn main() -> Result<(), cl_paths::Error> {
    let nodes = (SIDE * SIDE) as usize;
    let east = (0..SIDE * SIDE).filter(|node| (node + 1) % SIDE != 0).map(|node| (node, node + 1));
    let south = (0..SIDE * (SIDE - 1)).map(|node| (node, node + SIDE));
    let streets = east.chain(south).zip(random::uniform(1, 2 * nodes, 10..60u32));
    let both_ways = |((one, other), seconds)| [Edge::new(one, other, seconds), Edge::new(other, one, seconds)];
    let network = Network::from_edges(nodes, &streets.flat_map(both_ways).collect::<Vec<_>>())?;

    let (depots, customers) = ([0, 45_150, 89_999], [120, 7_777, 31_415, 60_060, 88_000]);
    let query = Query::new().with_sources(&depots).with_targets(&customers);
    let table: Table<u32> = network.table(&query.with_method(Method::Elimination))?;
    for (row, depot) in depots.iter().enumerate() {
        println!("from {depot}: {:?}", table.row(row).unwrap_or_default());
    }
    for (customer, nearest) in customers.iter().zip(network.nearest(&query)?.into_iter().flatten()) {
        println!("{customer} is served from {}, in {} s", nearest.origin, nearest.distance);
    }

    let searched: Table<u32> = network.table(&query.with_method(Method::Dijkstra))?;
    assert_close(table.distances(), searched.distances(), Tolerance::exact());
    Ok(())
}
