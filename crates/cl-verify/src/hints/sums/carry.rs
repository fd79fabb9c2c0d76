//! The error stays the same over stretches of a line, as when a blocked scan or softmax fails to join its blocks.

use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::{Evidence, Pair};
use crate::hints::fit::{Fit, Relation, constants};

/// The shortest block, and the shortest that uneven stretches may be on average.
const SHORTEST: usize = 4;
/// The longest block that is tried just because it divides a line.
const LONGEST_ODD: usize = 4096;
/// How many steps are listed.
const LISTED: usize = 4;

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    let rank = evidence.sizes.len();
    (rank.saturating_sub(2)..rank).rev().find_map(|axis| in_blocks(evidence, axis)).or_else(|| in_stretches(evidence))
}

fn in_blocks(evidence: &Evidence, axis: usize) -> Option<Hint> {
    let (size, stride) = (evidence.sizes[axis], evidence.stride(axis));
    // The first block of a scan is right, so its size most likely divides the first wrong position.
    let first = evidence.sample.iter().map(|pair| pair.index / stride % size).min()?;
    let divisors = (SHORTEST..=size.min(LONGEST_ODD)).filter(|&block| size.is_multiple_of(block));
    let mut blocks: Vec<_> = (0..=size.ilog2()).map(|power| 1 << power).chain([first]).chain(divisors).collect();
    blocks.retain(|block| (SHORTEST..size).contains(block));
    blocks.sort_by_key(|&block| (!first.is_multiple_of(block), std::cmp::Reverse(block)));
    blocks.dedup();

    let along =
        if evidence.sizes.len() == 1 { String::new() } else { format!(" along each {}", evidence.line_along(axis)) };
    let fits = |block: usize, relation: Relation, lead: usize| {
        let per_line = size.div_ceil(block) + 1;
        let group_of = |index: usize| {
            let step = index / stride;
            (step / size * per_line + (step % size + lead) / block) * stride + index % stride
        };
        constants(evidence, relation, evidence.len / size * per_line, group_of).is_some()
    };
    let mut guesses = blocks.into_iter().flat_map(|block| [(block, Relation::Offset), (block, Relation::Factor)]);
    let (block, relation) = guesses.find(|&(block, relation)| fits(block, relation, 0))?;
    // An error that changes slowly fits blocks wherever they start.
    if fits(block, relation, block / 2) {
        return None;
    }
    let each = format!("each block of {block}{along}");
    Some(match relation {
        Relation::Factor => Cause::Factors
            .because(format!("{each} is off by a factor of its own: blocks do not share one sum, maximum or scale")),
        Relation::Offset if restarts(evidence, axis, block) => {
            Cause::Carry.because(format!("the sum starts again at {each}: the carry from earlier blocks is missing"))
        }
        Relation::Offset => {
            Cause::Carry.because(format!("the error is constant within {each}: the carry between blocks is wrong"))
        }
    })
}

/// Whether each block lacks just the total before it, in an inclusive or an exclusive scan.
fn restarts(evidence: &Evidence, axis: usize, block: usize) -> bool {
    let (size, stride) = (evidence.sizes[axis], evidence.stride(axis));
    [1, 0].into_iter().any(|back| {
        evidence.all_wrong(|Pair { index, actual, expected }| {
            let position = index / stride % size;
            position >= block && {
                let carry = evidence.scan.expected.float(index - (position % block + back) * stride);
                (actual + carry - expected).abs() <= evidence.slack(expected) + evidence.slack(carry)
            }
        })
    })
}

/// Stretches of any length, as when single terms go missing from a running sum.
fn in_stretches(evidence: &Evidence) -> Option<Hint> {
    let (mut fit, mut previous) = (Fit::EMPTY, None::<Pair>);
    let (mut steps, mut starts, mut seen) = (0, Vec::new(), 0);
    let (mut crept, columns) = (0, evidence.columns());
    let is_stepped = evidence.all_wrong_in_order(|pair| {
        let before = previous.replace(pair).filter(|before| before.index + 1 == pair.index);
        if before.is_none() || !fit.add(evidence, Relation::Offset, pair) {
            // An error that creeps leaves its fit too, but with no jump.
            let jump = before.map_or(pair.error(), |before| pair.error() - before.error()).abs();
            crept += usize::from(jump < 2.0 * evidence.slack(pair.expected) + 2e-3 * pair.error().abs());
            fit = Fit::EMPTY;
            fit.add(evidence, Relation::Offset, pair);
            steps += 1;
            if starts.len() < LISTED {
                starts.push(format!("{:?}", evidence.shape.coordinates(pair.index)));
            }
        }
        seen += 1;
        pair.is_finite() && steps <= 64 + seen / SHORTEST
    });
    let convincing =
        is_stepped && evidence.count >= SHORTEST * steps + 8 && 4 * crept < steps && columns >= 2 * SHORTEST;
    convincing.then(|| {
        let more = if steps > LISTED { " and more" } else { "" };
        let starts = starts.join(", ");
        Cause::Carry.because(format!(
            "the error is constant between steps at {starts}{more}: a running sum gains or loses a term there"
        ))
    })
}

#[test]
fn blocks_and_single_steps() {
    use crate::hints::testing::{data, planted, says};
    let values = data(1000);
    says(
        planted(&[1000], |at, value| if at < 100 { value } else { value - values[at / 100 * 100 - 1] }),
        "starts again at each block of 100",
    );
    says(planted(&[1000], |at, value| value + (at / 64) as f64), "constant within each block of 64");
    says(
        planted(&[1000], |at, value| value + f64::from(u8::from(at >= 131) + u8::from(at >= 777))),
        "steps at [131], [777]",
    );
}
