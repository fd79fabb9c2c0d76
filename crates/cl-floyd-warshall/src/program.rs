//! Building the kernels of one recipe.

use cl_core::{Kernel, Program, Queue, Result, Source};
use cl_kernels::floyd_warshall as text;

use crate::policy::{Recipe, Variant};
use crate::weight::Format;

#[derive(Debug)]
pub(crate) struct Kernels {
    pub(crate) prepare: Kernel,
    pub(crate) factor: Kernel,
    pub(crate) extend: Kernel,
    pub(crate) update: Kernel,
    pub(crate) survey: Kernel,
    pub(crate) list_edges: Kernel,
    pub(crate) map_edges: Kernel,
    pub(crate) gather_sources: Option<Kernel>,
    pub(crate) sweep_routes: Kernel,
    pub(crate) grow_routes: Kernel,
}

impl Kernels {
    /// One program serves every size, with routes or without, since each build costs even when it is cached.
    pub(crate) fn build(queue: &Queue, recipe: &Recipe, format: &Format) -> Result<Self> {
        let program = Program::build(queue, &source(recipe, format))?;
        let group = recipe.group;
        Ok(Self {
            prepare: program.kernel("prepare", [group])?,
            factor: program.kernel("factor", [group])?,
            extend: program.kernel("extend", [group, 1])?,
            update: program.kernel("update", [group, 1])?,
            survey: program.kernel("survey", [group])?,
            list_edges: program.kernel("list_edges", [group])?,
            map_edges: program.kernel("map_edges", [group])?,
            gather_sources: recipe
                .gathers_sources()
                .then(|| program.kernel("gather_sources", [group, 1]))
                .transpose()?,
            sweep_routes: program.kernel("sweep_routes", [group, 1])?,
            grow_routes: program.kernel("grow_routes", [group])?,
        })
    }
}

fn source(recipe: &Recipe, format: &Format) -> Source {
    let family = match recipe.variant {
        Variant::Vectors => [text::VECTORS, text::VECTORS_ROUTES].concat(),
        Variant::Tiles | Variant::SmallTiles => [text::TILES_PIVOTS, text::TILES_UPDATE, text::TILES_ROUTES].concat(),
    };
    let bits = match format.bytes {
        2 => "ushort",
        4 => "uint",
        _ => "ulong",
    };
    let source = Source::new(family)
        .with_options(recipe.options)
        .with_header(cl_kernels::PRELUDE)
        .with_header(text::WEIGHTS)
        .with_header(text::SCAN)
        .with_header(text::ROUTES)
        .with_define("T", format.cl_type)
        .with_define("BITS", bits)
        .with_define("WIDTH", 8 * format.bytes)
        .with_flag("FLOATING", format.is_float())
        .with_flag("SIGNED", format.signed)
        .with_define("TILE", recipe.tile)
        .with_define("LANES", recipe.lanes)
        .with_define("GROUP", recipe.group)
        .with_define("STRIPS", recipe.strips)
        .with_define("LIST", recipe.list_len());
    recipe.macros.iter().fold(source, |source, (name, value)| source.with_define(name, value))
}
