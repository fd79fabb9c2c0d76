//! The manual's pages as doc comments, so that their Rust programs run as tests.

macro_rules! pages {
    ($($name:ident $path:literal)*) => {$(
        #[doc = include_str!(concat!("../../../", $path))]
        struct $name;
    )*};
}

pages! {
    Readme "README.md"
    Add "docs/add.md"
    Architecture "docs/architecture.md"
    Checking "docs/checking.md"
    CommandLine "docs/command-line.md"
    Cuda "docs/cuda.md"
    FloydWarshall "docs/floyd-warshall.md"
    Formats "docs/formats.md"
    Fwht "docs/fwht.md"
    Limits "docs/limits.md"
    Paths "docs/paths.md"
    Performance "docs/performance.md"
    Transpose "docs/transpose.md"
    WalkThrough "docs/walk-through.md"
}
