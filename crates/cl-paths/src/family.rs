//! Which lanes serve each exact type of length.

use std::sync::Arc;

use crate::adjacency::Adjacency;
use crate::dense::AllPairs;
use crate::dijkstra::{Forward, Together};
use crate::elimination::{Eliminated, Forest, eliminate};
use crate::estimate::Preparation;
use crate::finish::Finisher;
use crate::job::Job;
use crate::length::{Exact, Length, Pair, Wide};
use crate::model::Model;
use crate::reduced::Reduced;
use crate::row::Solver;
use crate::{NumberType, Queue, Result};

/// An exact type of length, and the lanes that serve it.
pub(crate) trait Family: Exact {
    /// The bytes of elimination's lane and, if a device takes it, its type.
    fn lane(_: &Model) -> (usize, Option<NumberType>) {
        (size_of::<Self>(), None)
    }

    /// The bytes of a cell of the host's Floyd-Warshall.
    fn dense_bytes(_: &Model) -> usize {
        size_of::<Self>()
    }

    fn solve_all_pairs(job: &Job<'_>) -> Result<AllPairs<Self>> {
        AllPairs::solve_on_host::<Self>(job)
    }

    fn eliminator(model: &Model) -> Eliminator<Self>;

    /// The bytes of a lane where searches go together, if they can.
    fn together_bytes(_: &Model) -> Option<usize> {
        None
    }

    fn together<'a>(
        graph: &'a Adjacency<Self>,
        finisher: &'a Finisher<'a, Self>,
        threads: usize,
    ) -> Box<dyn Solver + 'a> {
        Box::new(Forward::new(graph, finisher, threads))
    }
}

type Eliminator<C> = fn(&Forest, &Reduced<C>, &Job<'_>, &Preparation, Option<&Queue>) -> Result<Arc<dyn Eliminated<C>>>;

impl Family for Wide {
    fn eliminator(_: &Model) -> Eliminator<Self> {
        eliminate::<Self>
    }
}

impl Family for Pair<f64> {
    fn eliminator(_: &Model) -> Eliminator<Self> {
        eliminate::<Self>
    }
}

impl Family for f64 {
    fn lane(model: &Model) -> (usize, Option<NumberType>) {
        // Reweighting can double a distance.
        let room = f64::from(u32::FAR) / if model.survey.negative() { 2.0 } else { 1.0 };
        let lane = if model.is_whole() && model.is_below(room) { NumberType::U32 } else { float_type(model) };
        (lane.bytes(), Some(lane))
    }

    fn dense_bytes(model: &Model) -> usize {
        dense_type(model).bytes()
    }

    fn solve_all_pairs(job: &Job<'_>) -> Result<AllPairs<Self>> {
        match dense_type(job.model) {
            NumberType::U16 => AllPairs::solve_on_host::<u16>(job),
            NumberType::U32 => AllPairs::solve_on_host::<u32>(job),
            NumberType::F32 => AllPairs::solve_on_host::<f32>(job),
            _ => AllPairs::solve_on_host::<f64>(job),
        }
    }

    fn eliminator(model: &Model) -> Eliminator<Self> {
        match Self::lane(model).1 {
            Some(NumberType::U32) => eliminate::<u32>,
            Some(NumberType::F32) => eliminate::<f32>,
            _ => eliminate::<f64>,
        }
    }

    /// Never `f32`, which would not have the bits of a search.
    fn together_bytes(model: &Model) -> Option<usize> {
        Some(if Self::lane(model).1 == Some(NumberType::U32) { size_of::<u32>() } else { size_of::<f64>() })
    }

    fn together<'a>(
        graph: &'a Adjacency<Self>,
        finisher: &'a Finisher<'a, Self>,
        threads: usize,
    ) -> Box<dyn Solver + 'a> {
        match Self::lane(finisher.job.model).1 {
            Some(NumberType::U32) => Box::new(Together::<u32>::new(graph, finisher, threads)),
            _ => Box::new(Together::<f64>::new(graph, finisher, threads)),
        }
    }
}

fn float_type(model: &Model) -> NumberType {
    if model.is_f32() { NumberType::F32 } else { NumberType::F64 }
}

/// The narrowest lane for the host's Floyd-Warshall, which takes negative costs as they are.
fn dense_type(model: &Model) -> NumberType {
    /// Twice this is still exact in `f32`.
    const WHOLE_IN_F32: f64 = (1 << (f32::MANTISSA_DIGITS - 1)) as f64;
    match (model.is_whole(), model.survey.negative()) {
        (true, false) if model.is_below(u16::FAR.into()) => NumberType::U16,
        (true, false) if model.is_below(u32::FAR.into()) => NumberType::U32,
        (true, true) if model.is_below(WHOLE_IN_F32) => NumberType::F32,
        _ => float_type(model),
    }
}
