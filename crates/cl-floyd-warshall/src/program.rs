//! Building the kernels of one recipe. Routes are a program of their own, so that only a plan with routes waits for it.

use cl_core::{Kernel, Program, Queue, Result, Source};
use cl_kernels::floyd_warshall as text;

use crate::policy::{Recipe, Variant};
use crate::weight::Format;
use crate::{scratch, status};

#[derive(Debug)]
pub(crate) struct DistanceKernels {
    pub(crate) prepare: Kernel,
    pub(crate) rounds: Rounds,
    pub(crate) survey: Kernel,
}

#[derive(Debug)]
pub(crate) enum Rounds {
    Tiled(Box<Phases>),
    Plain(Kernel),
}

#[derive(Debug)]
pub(crate) struct Phases {
    pub(crate) factor: Kernel,
    pub(crate) extend: Kernel,
    pub(crate) update: Kernel,
}

impl DistanceKernels {
    /// One program serves every size.
    pub(crate) fn build(queue: &Queue, recipe: &Recipe, format: &Format) -> Result<Self> {
        let family = match recipe.variant {
            Variant::Tiles | Variant::SmallTiles => [text::TILES, text::TILES_PIVOTS, text::TILES_UPDATE].concat(),
            Variant::Vectors => text::VECTORS.to_owned(),
            Variant::Plain => text::PLAIN.to_owned(),
        };
        let source = with_basics(Source::new(family), recipe, format).with_header(text::SCAN);
        let (program, group) = (Program::build(queue, &source)?, recipe.group);
        let rounds = match recipe.variant {
            Variant::Plain => Rounds::Plain(program.kernel("relax", [group, 1])?),
            _ => Rounds::Tiled(Box::new(Phases {
                factor: program.kernel("factor", [group])?,
                extend: program.kernel("extend", [group, 1])?,
                update: program.kernel("update", [group, 1])?,
            })),
        };
        Ok(Self { prepare: program.kernel("prepare", [group])?, rounds, survey: program.kernel("survey", [group])? })
    }
}

#[derive(Debug)]
pub(crate) struct RouteKernels {
    pub(crate) list_edges: Kernel,
    pub(crate) map_edges: Kernel,
    pub(crate) sweep: Sweep,
    pub(crate) grow_routes: Kernel,
}

#[derive(Debug)]
pub(crate) enum Sweep {
    ByTarget { gather_sources: Kernel, sweep_routes: Kernel },
    BySource(Kernel),
    None,
}

impl RouteKernels {
    pub(crate) fn build(queue: &Queue, recipe: &Recipe, format: &Format) -> Result<Self> {
        let sweep: &[_] = match recipe.variant {
            Variant::Tiles | Variant::SmallTiles => &[text::TILES, text::TILES_ROUTES],
            Variant::Vectors => &[text::VECTORS_ROUTES],
            Variant::Plain => &[],
        };
        let source = with_basics(Source::new([text::ROUTES_SEARCH, &sweep.concat()].concat()), recipe, format)
            .with_header(text::ROUTES)
            .with_define("LIST", recipe.list_len)
            .with_define("TEAM", recipe.team)
            .with_flag("SWEEPS", !sweep.is_empty())
            .with_define("TOLERANCES", format.tolerances())
            .with_define("EDGE_BYTES", scratch::edge_bytes(format))
            .with_define("LIST_BYTES", scratch::list_bytes(format))
            .with_define("SEARCH_WORDS", scratch::SEARCH_WORDS)
            .with_define("SWEEP_WORDS", scratch::SWEEP_WORDS);
        let (program, group) = (Program::build(queue, &source)?, recipe.group);
        let sweep_routes = || program.kernel("sweep_routes", [group, 1]);
        Ok(Self {
            list_edges: program.kernel("list_edges", [group])?,
            map_edges: program.kernel("map_edges", [group])?,
            sweep: match recipe.variant {
                Variant::Tiles | Variant::SmallTiles => Sweep::ByTarget {
                    gather_sources: program.kernel("gather_sources", [group, 1])?,
                    sweep_routes: sweep_routes()?,
                },
                Variant::Vectors => Sweep::BySource(sweep_routes()?),
                Variant::Plain => Sweep::None,
            },
            grow_routes: program.kernel("grow_routes", [group])?,
        })
    }
}

/// Adds what both programs start with.
fn with_basics(source: Source, recipe: &Recipe, format: &Format) -> Source {
    let bits = match format.bytes {
        2 => "ushort",
        4 => "uint",
        _ => "ulong",
    };
    let source = status::with_defines(source)
        .with_options(recipe.options)
        .with_header(cl_kernels::PRELUDE)
        .with_header(text::WEIGHTS)
        .with_define("T", format.cl_type)
        .with_define("BITS", bits)
        .with_define("WIDTH", 8 * format.bytes)
        .with_define("QUICK_BITS", format.full_speed_bits)
        .with_flag("FLOATING", format.is_float())
        .with_flag("SIGNED", format.signed)
        .with_define("TILE", recipe.tile)
        .with_define("LANES", recipe.lanes)
        .with_define("GROUP", recipe.group)
        .with_define("STRIPS", recipe.strips)
        .with_define("FIRST_PANEL_TRAITS", scratch::FIRST_PANEL_TRAITS);
    recipe.macros.iter().fold(source, |source, (name, value)| source.with_define(name, value))
}
