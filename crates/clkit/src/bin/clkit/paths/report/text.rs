//! A report as text for people.

use std::fmt;

use cl_paths::Total;

use super::{Distance, Findings, Leg, Report, Solved};
use crate::paths::Scope;
use crate::paths::figure::Figure;

impl Report<'_> {
    fn write_solved(&self, formatter: &mut fmt::Formatter<'_>, solved: &Solved) -> fmt::Result {
        if let (Some(pairs), Some(reachable)) = (solved.pairs, solved.reachable_pairs) {
            let scope = if solved.summary == Scope::All { "all pairs" } else { "chosen pairs" };
            write!(formatter, "\nsummary           {scope}\nreachable pairs   {reachable} of {pairs}")?;
        }
        if let (Some(sum), Some(max)) = (solved.sum_finite, solved.max_finite) {
            let (sum, max) = (sum.readable(self.digits), max.readable(self.digits));
            write!(formatter, "\nsum of distances  {sum}\nlongest distance  {max}")?;
        }
        if let Some(trips) = &solved.trips {
            let (total, unrouted) = (trips.total.readable(12), trips.unrouted.readable(12));
            write!(formatter, "\ntrips             {total}\nwith no route     {unrouted}")?;
        }
        if !solved.explanation.is_empty() {
            write!(formatter, "\n\n{}", solved.explanation.join("\n"))?;
        }
        if let Some(distances) = &solved.distances {
            writeln!(formatter)?;
            distances.iter().try_for_each(|pair| self.write_distance(formatter, pair))?;
        }
        solved.routes.iter().try_for_each(|route| {
            writeln!(formatter)?;
            self.write_distance(formatter, &route.whole)?;
            self.write_legs(formatter, &route.legs)
        })
    }

    fn write_distance(&self, formatter: &mut fmt::Formatter<'_>, pair: &Distance) -> fmt::Result {
        let distance = pair.distance.map_or("unreachable".to_owned(), |distance| distance.readable(self.digits));
        write!(formatter, "\n{} to {}: {distance}", pair.from, pair.to)?;
        match pair.along.as_slice() {
            [(_, only)] => write!(formatter, ", and {} along it", only.readable(12)),
            sums => sums.iter().try_for_each(|(name, sum)| write!(formatter, ", {name} {}", sum.readable(12))),
        }
    }

    /// A table of stops, each with the cost of the leg to it and the total so far.
    fn write_legs(&self, formatter: &mut fmt::Formatter<'_>, legs: &[Leg]) -> fmt::Result {
        let Some(first) = legs.first() else { return Ok(()) };
        let mut rows = vec![
            ["leg".to_owned(), "total".to_owned(), String::new()],
            [String::new(), "0".to_owned(), first.from.to_string()],
        ];
        let mut total = Total::Integer(0);
        for leg in legs {
            total = total.plus(leg.cost.0);
            rows.push([leg.cost.readable(self.digits), Figure(total).readable(self.digits), leg.to.to_string()]);
        }
        let [leg_width, total_width] = [0, 1].map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
        rows.iter().try_for_each(|[leg, total, name]| {
            write!(formatter, "\n{}", format!("  {leg:>leg_width$}  {total:>total_width$}  {name}").trim_end())
        })
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "nodes             {}\nedges             {}", self.nodes, self.edges)?;
        match &self.result {
            Findings::NegativeCycle { negative_cycle } => {
                write!(formatter, "\n\nnegative cycle: {}", negative_cycle.total.readable(self.digits))?;
                self.write_legs(formatter, &negative_cycle.legs)
            }
            Findings::Solved(solved) => self.write_solved(formatter, solved),
        }
    }
}
